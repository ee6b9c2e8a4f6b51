#include <gmock/gmock.h>

#include "live/rigs/recorder_process.hpp"
#include "take/take_reader.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

const std::string kRecordWithNoDisplay = "env -u DISPLAY -u WAYLAND_DISPLAY retap record";

TEST(RecordCommand, EachStoppingSignalEndsTheTakeWhole) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const Scratch scratch;
    RecorderProcess recorder(scratch, "env --default-signal " + kRecordWithNoDisplay);
    EXPECT_EQ(recorder.stop(signal).header.source, "sdl") << signal;
  }
}

TEST(RecordCommand, WithNoDisplayItSaysWhatIsMissingAndRecords) {
  const Scratch scratch;
  const Outcome outcome = scratch.shell(kRecordWithNoDisplay + " -o a.take --duration 300ms");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the keyboard and the mouse need a display"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("\r")));
  const auto take = open_take(scratch.path("a.take"));
  while (!take->read().empty()) {
  }
  EXPECT_EQ(take->end_time(), std::chrono::milliseconds(300));
  EXPECT_EQ(take->header().clock_resolution, std::chrono::milliseconds(1));
}

TEST(RecordCommand, OnATerminalOneLineChanges) {
  const Outcome outcome = Scratch().shell("script -qec '" + kRecordWithNoDisplay +
                                          " -o a.take --duration 200ms' /dev/null");
  EXPECT_THAT(outcome.out, HasSubstr("0 presses\r\x1b[Ksaved a.take: 0:00.2, 0 presses"));
}

TEST(RecordCommand, ATakeIsReplacedOnlyByForce) {
  const Scratch scratch;
  const std::string record = kRecordWithNoDisplay + " -o a.take --duration 1ms";
  scratch.write("a.take", "a rare bug");
  const Outcome refused = scratch.shell(record);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  EXPECT_EQ(scratch.read("a.take"), "a rare bug");
  EXPECT_EQ(scratch.shell(record + " --force").status, 0);
  EXPECT_EQ(read_recorded(scratch.path("a.take")).header.source, "sdl");
}

TEST(RecordCommand, BadFlagsAreRefusedBeforeAnyFileIsTouched) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--source udev", "unknown source \"udev\""},
      {"--source sdl --device Pad", "--device needs --source evdev"},
      {"--source evdev --grab-mouse", "--grab-mouse needs --source sdl"},
      {"--keys w", "none is named"},
      {"--device Keys --keys w,spce", "did you mean \"key.space\""},
      {"--device Keys --keys pad.a", "\"pad.a\" is not a key"},
      {"--device Keys --keys-from missing.toml", "missing.toml"},
      {"--duration 5", "is no time"}};
  for (const auto& [flags, cause] : cases) {
    const Scratch scratch;
    scratch.write("a.take", "a rare bug");
    const Outcome outcome = scratch.shell("timeout 60 retap record --force -o a.take " + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(scratch.read("a.take"), "a rare bug");
  }
}

}  // namespace
}  // namespace retap::test
