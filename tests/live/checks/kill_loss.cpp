#include <gmock/gmock.h>

#include "live/rigs/models.hpp"
#include "live/rigs/recorder_process.hpp"
#include "live/rigs/stick_stream.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

/// From the first sample that `recover` lacks to the kill.
Micros loss_when_killed_after(Micros moment) {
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
  return kept < stream.times.size() ? killed - stream.times[kept] : Micros{0};
}

TEST(Kills, EachLosesAtMost250Milliseconds) {
  SplitMix64 random(7);
  std::vector<Micros> losses;
  for (int kill = 0; kill < 100; ++kill) {
    const Micros moment = 50ms + Micros(random.next() % 1'000'000);
    losses.push_back(loss_when_killed_after(moment));
    EXPECT_LE(losses.back().count(), Micros(250ms).count()) << "killed at " << format_time(moment);
  }
  std::ranges::sort(losses);
  fmt::print("{} kills lost {} at the median and {} at most\n", losses.size(),
             format_time(losses[losses.size() / 2]), format_time(losses.back()));
}

}  // namespace
}  // namespace retap::test
