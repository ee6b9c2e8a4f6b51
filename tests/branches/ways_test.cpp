#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/system.hpp"
#include "fixture_games.hpp"
#include "games/kinds.hpp"
#include "games/run_game.hpp"
#include "games/trunk.hpp"
#include "support/places.hpp"
#include "support/property.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using Trace = std::vector<TraceFrame>;

class Ways : public testing::Test {
 protected:
  Ways() { set_variable("RETAP_PRELOAD", build_path("lib/retap/libretap_preload.so")); }

  Replay replay_of(const std::string& game, const std::string& input, Settings settings = {}) {
    RunSpec spec{
        .game = parse_game_flag(game), .setup = {std::move(settings)}, .options = {&games}};
    spec.game.working_folder = scratch.path();
    return prepare_replay({scratch.write("input.txt", input)}, spec);
  }

  static Trace whole(const Replay& replay, Micros from) {
    Trace trace;
    run_replay(replay, [&](const TraceFrame& frame) {
      if (frame.time >= from) trace.push_back(frame);
    });
    return trace;
  }

  static Trace branch(Trunk& trunk, const Detour& detour, BranchWay* way = nullptr) {
    Trace trace;
    Branch branch(trunk, detour);
    branch.play({kNever, detour.at - 300ms},
                [&](const TraceFrame& frame) { trace.push_back(frame); });
    if (way != nullptr) *way = branch.way();
    return trace;
  }

  /// The way that an unchanged branch took, which has repeated the run.
  BranchWay way_that_repeats(const Replay& replay, std::vector<std::string>* notes = nullptr) {
    Trunk trunk(replay.spec, feed_of(replay));
    BranchWay way{};
    EXPECT_EQ(branch(trunk, {.at = 2s, .restates_values = false}, &way), whole(replay, 2s));
    if (notes != nullptr) *notes = trunk.notes();
    return way;
  }

  const std::string taps =
      "at 300ms tap key.up\nat 400ms tap key.right for 1900ms\nat 1200ms tap key.up\nat 2400ms tap "
      "key.up\nat 3300ms tap key.up";
  const std::vector<std::string> jumpers{"lib:" + build_path("tests/branches/libjumper.so"),
                                         "run:" + build_path("tests/branches/jumper")};
  const std::string painter = "sdl:" + build_path("tests/branches/painter") + ' ';
  const Games games = fixtures::games();
  Scratch scratch;
};

TEST_F(Ways, AllThreeGiveOneTraceAndAnUnchangedBranchRepeatsTheTrunk) {
  const std::vector<std::string> all{"platformer", jumpers[0], jumpers[1], painter + "plain",
                                     painter + "sleeps"};
  const std::vector<std::string> rates{"30hz", "144hz", "59.94hz/polled", "vary(24hz,144hz,seed=3)",
                                       "hitch(60hz,at=1s,for=300ms)"};
  check_property(30, [&] {
    const auto number = [](int low, int high) {
      return *rc::gen::resize(100, rc::gen::inRange(low, high));
    };
    const std::string game = *rc::gen::elementOf(all);
    std::string input;
    std::vector<Stroke> strokes;
    for (int press = 0; press < 5; ++press) {
      const char* key = std::array{"key.up", "key.right", "key.space"}.at(number(0, 3));
      const std::chrono::milliseconds at(400 * press + number(1, 150));
      const std::chrono::milliseconds held(number(1, 200));
      input += fmt::format("at {}ms tap {} for {}ms\n", at.count(), key, held.count());
      strokes.push_back({*parse_control(key), at, at + held});
    }
    Replay replay = replay_of(game, input);
    replay.spec.rate = parse_rate(*rc::gen::elementOf(rates));
    const Micros at = std::chrono::milliseconds(number(600, 1500));
    const Stroke& last = strokes.back();
    const Detour changed{
        at,
        {{at, parse_rate(*rc::gen::elementOf(rates)), {number(0, 4), 4}}},
        number(0, 2) == 0 ? edit_samples(without_press(last)) : move_press(last, -20ms, 30ms)};

    std::optional<Trace> first;
    for (const BranchWay way : {BranchWay::copy, BranchWay::checkpoint, BranchWay::replay}) {
      Trunk trunk(replay.spec, feed_of(replay), way);
      BranchWay taken{};
      const Trace trace = branch(trunk, changed, &taken);
      RC_ASSERT(
          taken ==
          (way == BranchWay::checkpoint && game.starts_with("sdl:") ? BranchWay::replay : way));
      RC_ASSERT(!trace.empty() && trace == first.value_or(trace));
      first = trace;
      RC_ASSERT(branch(trunk, {.at = at, .restates_values = false}) == whole(replay, at));
    }
  });
}

TEST_F(Ways, AGameWithThreadsTakesTheNextWayAndSaysSo) {
  for (const std::string& game : jumpers) {
    std::vector<std::string> notes;
    EXPECT_EQ(way_that_repeats(replay_of(game, taps, {{"threads", "1"}}), &notes),
              BranchWay::checkpoint);
    EXPECT_THAT(notes,
                Contains(HasSubstr("threads of its own, so branches start from its checkpoints")));
    EXPECT_EQ(way_that_repeats(replay_of(game, taps, {{"threads", "1"}, {"unsaved", "1"}})),
              BranchWay::replay);
  }
}

TEST_F(Ways, ACheckpointThatLeavesSomethingOutIsNotTrusted) {
  for (const std::string& game : jumpers) {
    std::vector<std::string> notes;
    EXPECT_EQ(way_that_repeats(replay_of(game, taps, {{"threads", "1"}, {"forgets", "1"}}), &notes),
              BranchWay::replay);
    EXPECT_THAT(notes, Contains(HasSubstr("checkpoint did not repeat the run")));
  }
}

TEST_F(Ways, ACopyHasFilesOfItsOwn) {
  for (const std::string& game : jumpers) {
    const Replay replay = replay_of(game, taps, {{"files", "1"}});
    const Trace expected = whole(replay, 2s);
    ASSERT_EQ(scratch.read("jumps.log"), "jjjj");
    Trunk trunk(replay.spec, feed_of(replay));
    for (int turn = 0; turn < 2; ++turn) {
      BranchWay way{};
      EXPECT_EQ(branch(trunk, {.at = 2s, .restates_values = false}, &way), expected);
      EXPECT_EQ(way, BranchWay::copy);
      EXPECT_EQ(scratch.read("jumps.log"), "jj");
    }
  }
}

TEST_F(Ways, AReplayedBranchLeavesTheUsersFilesAloneToo) {
  for (const std::string& game : jumpers) {
    const Replay replay = replay_of(game, taps, {{"files", "1"}});
    const Trace expected = whole(replay, 2s);
    scratch.write("jumps.log", "mine");
    Trunk trunk(replay.spec, feed_of(replay), BranchWay::replay);
    EXPECT_EQ(branch(trunk, {.at = 2s, .restates_values = false}), expected);
    EXPECT_EQ(scratch.read("jumps.log"), "mine");
  }
}

TEST_F(Ways, WhatACopyMayNotDoIsLeftToAReplay) {
  for (const std::string& game : jumpers)
    EXPECT_EQ(way_that_repeats(replay_of(game, taps, {{"spawns", "1"}})), BranchWay::replay);
}

TEST_F(Ways, FastForwardChangesNoResult) {
  const std::map<std::string, bool> needs_drawing{
      {"plain", false}, {"texture", false}, {"trails", true},        {"reads", true},
      {"waits", true},  {"opengl", false},  {"opengl-trails", true}, {"opengl-reads", true}};
  for (const auto& [way, is_drawn] : needs_drawing) {
    std::vector<std::string> notes;
    EXPECT_EQ(way_that_repeats(replay_of(painter + way, taps), &notes), BranchWay::copy) << way;
    EXPECT_EQ(notes.size(), is_drawn ? 1 : 0) << way << testing::PrintToString(notes);
  }
}

TEST_F(Ways, ABranchCanBePlayedLegByLeg) {
  const Replay replay = replay_of(jumpers[0], taps);
  Trunk trunk(replay.spec, feed_of(replay));
  Branch branch(trunk, {.at = 1s, .restates_values = false});
  Trace trace;
  const FrameObserver keep = [&](const TraceFrame& frame) { trace.push_back(frame); };
  branch.play({1105ms}, keep);
  EXPECT_EQ(trace.back().time, 1'116'666us);
  EXPECT_FALSE(branch.summary());
  branch.play({}, keep);
  EXPECT_TRUE(branch.summary());
  EXPECT_EQ(trace, whole(replay, 1s));
  EXPECT_THAT(trunk.notes(), IsEmpty());
}

}  // namespace
}  // namespace retap::test
