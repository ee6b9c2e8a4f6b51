#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "live/rigs/models.hpp"
#include "live/rigs/recorder_process.hpp"
#include "live/rigs/stick_stream.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Durability : public testing::Test {
 protected:
  MockInput input;
  Scratch scratch;
  MockNode& pad = input.plug(model_pad());
  StickStream stream{pad};
  const std::string record = MockInput::mocked("retap record --source evdev --force");
};

TEST_F(Durability, AStalledDiskLosesNoSample) {
  // A pipe that is full takes no byte until it is read.
  const std::string path = scratch.path("a.take");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int idle_reader = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const int pipe = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const std::string filling(fcntl(pipe, F_GETPIPE_SZ), '-');
  ASSERT_EQ(write(pipe, filling.data(), filling.size()), std::ssize(filling));
  RecorderProcess recorder(scratch, record);
  close(pipe);

  stream.play_for(2s);
  pad.send({{EV_KEY, BTN_A, 1}});
  stream.sent.emplace_back("pad BTN_SOUTH 1");
  recorder.await("1 press");

  recorder.signal(SIGINT);
  scratch.write("drained.take", read_whole_file(path).substr(filling.size()));
  close(idle_reader);
  EXPECT_EQ(recorder.wait().status, 0);
  EXPECT_EQ(read_recorded(scratch.path("drained.take")).raw(), stream.sent);
}

TEST_F(Durability, AFullDiskIsReported) {
  const Outcome outcome = scratch.shell("timeout 60 " + record + " -o /dev/full");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the disk is full"));
}

TEST_F(Durability, WhatWasWrittenBeforeTheRoomRanOutIsRecovered) {
  RecorderProcess recorder(scratch, "prlimit --fsize=4096 " + record);
  stream.play_for(50ms);
  ASSERT_TRUE(eventually([&] { return recover_recording(scratch).raw() == stream.sent; }));
  ASSERT_TRUE(eventually([&] {
    stream.play_for(20ms);
    return recorder.err().find("recording stopped") != std::string::npos;
  }));
  const Outcome outcome = recorder.wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("retap recover"));
  const Lines recovered = recover_recording(scratch).raw();
  EXPECT_GE(recovered.size(), 50);
  EXPECT_EQ(recovered, stream.first(recovered.size()));
}

// How much a kill loses depends on the machine's load, so scripts/check-kills measures that.
TEST_F(Durability, AKilledRecordingIsRefusedAndRecoveredUpToItsLastChunk) {
  RecorderProcess recorder(scratch, record);
  stream.play_for(300ms);
  // With no more input to push it out, it still reaches the disk.
  ASSERT_TRUE(eventually([&] { return recover_recording(scratch).raw() == stream.sent; }));
  stream.play_for(130ms);
  recorder.end_with(SIGKILL);

  const Outcome refused = scratch.retap({"export", "a.take", "--format", "text"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("retap recover"));
  const Lines recovered = recover_recording(scratch).raw();
  EXPECT_GE(recovered.size(), 300);
  EXPECT_EQ(recovered, stream.first(recovered.size()));
}

}  // namespace
}  // namespace retap::test
