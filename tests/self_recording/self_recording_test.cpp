#include <gtest/gtest.h>

#include <filesystem>

#include "analyses/determinism/determinism.hpp"
#include "feeds/live/recent_play.hpp"
#include "feeds/live/record_game.hpp"
#include "games/kinds.hpp"
#include "games/run_game.hpp"
#include "roamer.hpp"
#include "script/parse_script.hpp"
#include "suite/run_test.hpp"
#include "support/scratch.hpp"
#include "take/take_reader.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

const Games& roamers() {
  static const Games games{{"roamer", [](const GameSetup& setup) {
                              return std::make_unique<Roamer>(setup, Roamer::Habits{});
                            }}};
  return games;
}

ReplayChecks replay_take(const std::string& take, const std::string& rate = "recorded") {
  return run_checked_replay(prepare_replay({take}, {.game = {&kClassGame, {"roamer"}},
                                                    .options = {.registered = &roamers()},
                                                    .rate = parse_rate(rate)}),
                            false, [](const TraceFrame& /*frame*/) {});
}

void expect_equal_hashes(const std::string& take, std::int64_t least_frames) {
  const ReplayChecks checks = replay_take(take);
  EXPECT_FALSE(checks.from_play) << format_divergence(*checks.from_play);
  EXPECT_GE(checks.frames_compared.value_or(0), least_frames);
}

/// Waiting takes no time, and each wait ends a little late.
class SimulatedClock final : public LiveSource {
 public:
  [[nodiscard]] const TakeHeader& header() const override { return header_; }
  [[nodiscard]] Micros now() const override { return now_; }
  [[nodiscard]] bool stopped() const override { return false; }
  bool send(DeviceId /*device*/, const Output& /*output*/) override { return true; }
  void read_until(Micros time, std::vector<Record>& /*records*/) override { now_ = time + 1357us; }

 private:
  TakeHeader header_{.source = "synthetic"};
  Micros now_{};
};

class LongPlay : public testing::Test {
 protected:
  SavedTake play(Micros length, RecentPlay::Limits limits, std::uint64_t seed = 1,
                 bool saves = true) {
    const GameSetup setup{.seed = seed, .live = true};
    Roamer game(setup, {.saves = saves});
    SimulatedClock clock;
    RecentPlay recent(limits);
    record_game(
        {.game = {&kClassGame, {"roamer"}}, .setup = setup, .rate = parse_rate("60hz")}, game,
        {.duration = length, .checkpoint_every = limits.checkpoint_every}, clock,
        [&](const TakeHeader& header) { return recent.open(header); },
        [](const TraceFrame& /*frame*/) {});
    std::filesystem::remove(take);
    return recent.save(take);
  }

  static constexpr std::size_t kPlenty = 64 << 20;
  Scratch scratch;
  std::string take = scratch.path("last.take");
};

TEST_F(LongPlay, BeginsAtACheckpointAndReplaysWithEqualHashes) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const SavedTake saved = play(30s + seed * 731ms, {5s, 2s, kPlenty}, seed);
    EXPECT_TRUE(saved.has_hashes);
    EXPECT_TRUE(saved.to - saved.from >= 5s && saved.to - saved.from < 8s);
    expect_equal_hashes(take, 299);
  }
}

TEST_F(LongPlay, RunsAtOtherRatesAndInScripts) {
  play(30s, {5s, 2s, kPlenty});
  EXPECT_LT(replay_take(take, "30hz").summary.frames, 9 * 30);
  const auto final_tally = [&](const std::string& line) {
    Value tally;
    const Script script = parse_script(
        "test t\ngame roamer\nrates recorded\n" + line + "\nexpect value frame > 1300 always\n",
        {scratch.path("t.retap")});
    const auto watch = [&](const TraceFrame& frame) {
      for (const TraceValue& value : frame.values) {
        if (value.name == "tally") tally = value.value;
      }
    };
    EXPECT_EQ(run_test(script.tests[0], {.game = {&roamers()}, .watch = watch}).status,
              TestStatus::passed);
    return std::get<double>(tally);
  };
  EXPECT_EQ(final_tally("at 0s play last.take"), final_tally("restore last.take at 29s"));
}

TEST_F(LongPlay, KeepsLessThanAskedToStayWithinItsBytes) {
  const auto kept = [&](Micros length) {
    const SavedTake saved = play(length, {1h, 2s, 300'000});
    expect_equal_hashes(take, 60);
    return saved.to - saved.from;
  };
  EXPECT_LT(kept(40s), 20s);
  EXPECT_LT(kept(120s), 20s);
}

TEST_F(LongPlay, WithoutACheckpointItDropsItsHashesAndSaysSo) {
  const SavedTake saved = play(30s, {5s, 2s, kPlenty}, 1, false);
  EXPECT_FALSE(saved.has_hashes);
  const ReplayChecks checks = replay_take(take);
  EXPECT_EQ(checks.frames_compared, 0);
  EXPECT_EQ(checks.summary.last_frame_time.count(), (saved.to - saved.from).count());
}

TEST(SelfRecorder, SavesOnTheWallClockWhileTheGameGoesOn) {
  const Scratch scratch;
  const GameSetup setup{.seed = 7, .live = true};
  SelfRecorder recorder({.game = "/home/tester/roamer", .setup = setup, .rate = "500hz"});
  EXPECT_THROW(recorder.save(scratch.path("early.take")), Error);
  Roamer game(setup, {.after_frame = [&](const Frame& frame) {
                if (frame.index == 99) recorder.save(scratch.path("during.take"));
                if (frame.index == 199) recorder.stop();
              }});
  recorder.run(game);
  EXPECT_THROW(recorder.save(scratch.path("during.take")), Error);
  EXPECT_GE(recorder.save(scratch.path("after.take")).to, 400ms);
  // The frame of the sync point has no hash.
  expect_equal_hashes(scratch.path("during.take"), 99);
  expect_equal_hashes(scratch.path("after.take"), 200);
  EXPECT_EQ(open_take(scratch.path("after.take"))->header().play->game, "roamer");
}

TEST(SelfRecorder, KeepsThePlayOfAGameThatThrew) {
  const Scratch scratch;
  SelfRecorder recorder({});
  Roamer game({.live = true}, {.after_frame = [](const Frame& frame) {
                if (frame.index == 9) throw std::logic_error("a bug");
              }});
  EXPECT_THROW(recorder.run(game), std::logic_error);
  recorder.save(scratch.path("bug.take"));
  expect_equal_hashes(scratch.path("bug.take"), 10);
}

TEST(SelfRecorder, RefusesBadOptions) {
  EXPECT_THROW(SelfRecorder({.keep = 0s}), Error);
  EXPECT_THROW(SelfRecorder({.rate = "fast"}), Error);
}

}  // namespace
}  // namespace retap::test
