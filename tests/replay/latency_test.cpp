#include "analyses/latency/latency.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "analyses/latency/latency_report.hpp"
#include "runs.hpp"
#include "script/parse_script.hpp"
#include "suite/run_test.hpp"
#include "trace/pairing.hpp"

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

Pairs pair_up(const std::string& from, const std::string& to, const Trace& trace) {
  CauseIndex causes;
  Pairing pairing(named(from), named(to), causes);
  for (const TraceFrame& frame : trace) {
    causes.add(frame);
    for (const TraceEvent& event : frame.events) pairing.add(event, frame.time);
  }
  return pairing.result();
}

TEST(Latency, ADropThatTwoControlsCouldOwnExcusesNeither) {
  const Games games = game_of([](Session& session, const Frame& frame) {
    if (frame.index == 30) session.drop("dash", "tired");
  });
  const auto dropped = [&](const std::string& lines) {
    return pair_up("input:pad.a", "state:shot", trace_of(lines, with_game(games, "100hz")))
        .dropped.size();
  };
  EXPECT_EQ(dropped("at 200ms tap pad.a"), 1U);
  EXPECT_EQ(dropped("at 100ms tap pad.b\nat 200ms tap pad.a"), 0U);
}

TEST(Latency, FollowsCausesPastALaterPress) {
  const Pairs found = pair_up("input:pad.a", "present:jump",
                              trace_of(kTwoCloseTaps, with_game(slow_game(true), "100hz")));
  ASSERT_EQ(found.pairs.size(), 1U);
  EXPECT_EQ(found.pairs[0].time(), 35ms);
  EXPECT_EQ(found.pairs[0].frames(), 3);
  EXPECT_FALSE(found.pairs[0].guessed);
  ASSERT_EQ(found.unanswered.size(), 1U);
  EXPECT_EQ(found.unanswered[0].time, 15ms);
}

TEST(Latency, GuessesTheOldestPressWhereAGameGivesNoCauses) {
  const Pairs found = pair_up("input:pad.a", "present:jump",
                              trace_of(kTwoCloseTaps, with_game(slow_game(false), "100hz")));
  ASSERT_EQ(found.pairs.size(), 1U);
  EXPECT_EQ(found.pairs[0].time(), 35ms);
  EXPECT_TRUE(found.pairs[0].guessed);
}

TEST(Latency, DoesNotGuessAtAnAnswerToAnotherInput) {
  const Trace trace =
      trace_of("at 5ms tap pad.a\nat 6ms tap pad.b", with_game(slow_game(true), "100hz"));
  EXPECT_THAT(pair_up("input:pad.b", "present:jump", trace).pairs, testing::IsEmpty());
}

TestStatus status_of(const Games& games, const std::string& lines) {
  const Script script = parse_script(
      "game " + games.begin()->first + "\nrates 100hz\ntest \"t\"\n" + lines, {"t.retap"});
  return run_test(script.tests.front(), {.game = {&games}}).status;
}

TEST(Latency, APressWithNeitherAnswerNorDropFailsUnlessTheLineExcusesIt) {
  const std::string line =
      kTwoCloseTaps + std::string("\nexpect latency input:pad.a -> present:jump <= 3 frames");
  EXPECT_EQ(status_of(slow_game(true), line), TestStatus::failed);
  EXPECT_EQ(status_of(slow_game(true), line + " if answered"), TestStatus::passed);

  const auto dropping = [](const char* name) {
    return game_of(
        [name, presses = 0](Session& session, const Frame& frame) mutable {
          if (session.input_until(frame.time).started("jump") == EventId::none) return;
          ++presses == 1 ? session.drop(name, "busy") : session.event("present:jump");
        },
        kJumpAndMove);
  };
  EXPECT_EQ(status_of(dropping("jump"), line), TestStatus::passed);
  EXPECT_EQ(status_of(dropping("dash"), line), TestStatus::failed);
}

TEST(Latency, AnEventThatComesByItselfAnswersNothing) {
  const Games ticking = game_of([](Session& session, const Frame& frame) {
    session.input_until(frame.time);
    session.event("present:frame");
  });
  for (const std::string at : {"0ms", "105ms"}) {
    EXPECT_EQ(status_of(ticking,
                        "at " + at +
                            " tap pad.a\nexpect each input:pad.a -> present:frame within 1 frame"),
              TestStatus::failed);
  }
}

TEST(Latency, TheTableHasTheExpectationsPairsWhereOnlySomeEventsHaveCauses) {
  const Games games = game_of(
      [due = std::set<std::int64_t>()](Session& session, const Frame& frame) mutable {
        const EventId jump = session.input_until(frame.time).started("jump");
        if (jump != EventId::none) {
          session.event("state:jumping", jump);
          due.insert(frame.index + 30);
        }
        if (due.contains(frame.index)) session.event("present:jump");
      },
      kJumpAndMove);
  const std::string taps = "at 100ms tap pad.a\nat 380ms tap pad.a\n";
  EXPECT_EQ(status_of(games, taps + "expect latency input:pad.a -> present:jump == 300ms"),
            TestStatus::passed);

  const Scratch scratch;
  const Replay replay = prepare_replay({scratch.write("in.txt", taps)}, with_game(games));
  EXPECT_THAT(format_latency(measure_latency(replay, {parse_rate("100hz")}, 1)),
              testing::ContainsRegex("present:jump +300.0/300.0/300.0ms"));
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
