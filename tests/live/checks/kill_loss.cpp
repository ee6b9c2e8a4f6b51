#include <gmock/gmock.h>

#include "live/rigs/models.hpp"
#include "live/rigs/recorder_process.hpp"
#include "live/rigs/stick_stream.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

// One kill to a process, since umockdev may not survive a client that dies within a call.
TEST(Kill, LosesAtMost250Milliseconds) {
  const Micros moment = 50ms + Micros(SplitMix64(GTEST_FLAG_GET(random_seed)).next() % 1'000'000);
  MockInput input;
  const Scratch scratch;
  StickStream stream(input.plug(model_pad()));
  RecorderProcess recorder(scratch, MockInput::mocked("retap record --source evdev"));
  stream.play_for(moment);
  const Micros killed = monotonic_now();
  recorder.end_with(SIGKILL);

  const Recorded recovered = recover_recording(scratch);
  EXPECT_EQ(recovered.header.source, "evdev") << "recover failed";
  const std::size_t kept = recovered.records.size();
  EXPECT_EQ(recovered.raw(), stream.first(kept));
  const Micros loss = kept < stream.times.size() ? killed - stream.times[kept] : Micros{0};
  EXPECT_LE(loss.count(), Micros(250ms).count()) << "killed at " << format_time(moment);
  fmt::print("lost {} ms\n", std::chrono::ceil<std::chrono::milliseconds>(loss).count());
}

}  // namespace
}  // namespace retap::test
