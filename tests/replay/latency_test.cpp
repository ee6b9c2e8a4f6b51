#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "latency/latency_report.hpp"
#include "latency/pairing.hpp"
#include "runs.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Pairing::Matcher named(const std::string& name) {
  return [name](const TraceEvent& event) { return event.full_name() == name; };
}

/// Answers each press of `pad.a` but the second, three frames later.
Games slow_game(bool gives_causes) {
  return game_of(
      [gives_causes, presses = 0, due = std::map<std::int64_t, EventId>()](
          Session& session, const Frame& frame) mutable {
        const EventId jump = session.input_until(frame.time).started("jump");
        if (jump != EventId::none && ++presses != 2) due[frame.index + 3] = jump;
        if (due.contains(frame.index)) {
          session.event("present:jump", gives_causes ? due[frame.index] : EventId::none);
        }
      },
      kJumpAndMove);
}

constexpr const char* kTwoCloseTaps = "at 5ms tap pad.a for 2ms\nat 15ms tap pad.a for 2ms";

std::vector<LatencyPair> pair_up(Pairing& pairing, const Trace& trace) {
  std::vector<LatencyPair> pairs;
  for (const TraceFrame& frame : trace) {
    for (const LatencyPair& pair : pairing.add(frame)) pairs.push_back(pair);
  }
  return pairs;
}

TEST(Latency, FollowsCausesPastALaterPress) {
  Pairing pairing(named("input:pad.a"), named("present:jump"));
  const auto pairs = pair_up(pairing, trace_of(kTwoCloseTaps, with_game(slow_game(true), "100hz")));
  ASSERT_EQ(pairs.size(), 1U);
  EXPECT_EQ(pairs[0].time, 35ms);
  EXPECT_EQ(pairs[0].frames, 3);
  EXPECT_FALSE(pairs[0].guessed);
  ASSERT_EQ(pairing.unanswered().size(), 1U);
  EXPECT_EQ(pairing.unanswered()[0].time, 15ms);
}

TEST(Latency, GuessesTheLatestPressWhereAGameGivesNoCauses) {
  Pairing pairing(named("input:pad.a"), named("present:jump"));
  const auto pairs =
      pair_up(pairing, trace_of(kTwoCloseTaps, with_game(slow_game(false), "100hz")));
  ASSERT_EQ(pairs.size(), 1U);
  EXPECT_EQ(pairs[0].time, 25ms);
  EXPECT_TRUE(pairs[0].guessed);
}

TEST(Latency, DoesNotGuessAtAnAnswerToAnotherInput) {
  Pairing pairing(named("input:pad.b"), named("present:jump"));
  const Trace trace =
      trace_of("at 5ms tap pad.a\nat 6ms tap pad.b", with_game(slow_game(true), "100hz"));
  EXPECT_THAT(pair_up(pairing, trace), testing::IsEmpty());
}

TEST(Latency, TheTableSaysWhenItGuessed) {
  const Scratch scratch;
  const auto table = [&](bool gives_causes) {
    const Games games = slow_game(gives_causes);
    const Replay replay =
        prepare_replay({scratch.write("in.txt", kTwoCloseTaps)}, with_game(games));
    return format_latency(measure_latency(replay, {parse_rate("100hz")}, 1));
  };
  EXPECT_THAT(table(false), HasSubstr("present:jump gave no cause"));
  EXPECT_THAT(table(true), Not(HasSubstr("gave no cause")));
  EXPECT_THAT(table(true), HasSubstr("2, 1 unanswered"));
}

TEST(Latency, PercentilesAreByNearestRank) {
  std::vector<StageDelay> delays;
  for (int millis = 100; millis > 0; --millis) delays.push_back({millis * 1ms, millis / 10, 0});
  const DelaySummary summary = summarise(delays);
  EXPECT_EQ(summary.time.median, 50ms);
  EXPECT_EQ(summary.time.p95, 95ms);
  EXPECT_EQ(summary.frames.worst, 10);
  EXPECT_THAT(make_histogram(delays, 100ms).counts,
              testing::ElementsAre(9, 10, 10, 10, 10, 10, 10, 10, 10, 10, 1));
}

TEST(Latency, TheCommandNamesTheStageThatAddsAFrame) {
  const Scratch scratch;
  scratch.write("in.txt", "at 105ms tap pad.a\nat 300ms tap pad.a\nat 400ms tap pad.b");
  const std::string command = "retap latency in.txt --game platformer --rates 30hz 60hz";
  EXPECT_THAT(scratch.shell(command).out, Not(HasSubstr("adds a frame")));
  const std::string late = scratch.shell(command + " --set bug=late_anim").out;
  EXPECT_THAT(late, HasSubstr("anim:jump adds a frame at 30hz, 60hz"));
  EXPECT_THAT(late, HasSubstr("2, 1 unanswered (1 expired)"));
  EXPECT_THAT(late, HasSubstr("input:pad.b 1 (1 unbound)"));

  const auto json = nlohmann::json::parse(scratch.shell(command + " --json").out);
  EXPECT_EQ(json["rates"][0]["controls"][0]["stages"][0]["median_us"], 28'333);
}

TEST(Latency, AnActionThatTheGameIgnoresIsNoAnswer) {
  const Scratch scratch;
  scratch.write("in.txt", "at 105ms tap pad.a for 10ms");
  const std::string table =
      scratch
          .shell("retap latency in.txt --game platformer --set bug=eaten_press --rates 30hz 144hz")
          .out;
  EXPECT_THAT(table, testing::ContainsRegex("1, 1 unanswered +1, 0 unanswered"));
  EXPECT_THAT(table, testing::ContainsRegex("first unanswered +at 105ms"));
}

TEST(Latency, AWindUpIsNotCalledOneFrame) {
  const Scratch scratch;
  scratch.write("in.txt", "at 105ms tap pad.x\nat 305ms tap pad.x");
  EXPECT_THAT(scratch.shell("retap latency in.txt --game brawler --rates 30hz 144hz").out,
              HasSubstr("physics:strike adds 2 frames at 30hz, 11 frames at 144hz"));
}

}  // namespace
}  // namespace retap::test
