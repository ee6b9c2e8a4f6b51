// A game and its input are generated, and one fault is planted in it. The sound game passes `test`
// and `compare`, and the faulty one passes neither.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <deque>

#include "analyses/compare/comparison.hpp"
#include "games/kinds.hpp"
#include "script/parse_script.hpp"
#include "suite/run_test.hpp"
#include "support/property.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

enum class Fault : std::uint8_t { none, polled, skipped_press, late_stage, value_by_frame };

struct Design {
  bool gives_causes = false;
  bool reports_events = false;  ///< or else only its values
  int delay_frames = 0;
  int points = 1;
  int victim = 0;  ///< the press that a fault strikes
  int extra_frames = 1;
};

/// Each press of `fire` scores and shoots, and a meter fills while it is held.
class GeneratedGame final : public Game {
 public:
  GeneratedGame(const Design& design, Fault fault) : design_(design), fault_(fault) {}

  [[nodiscard]] GameInfo describe() const override {
    return {.bindings = "bind = [{action = 'fire', control = 'pad.a'}]"};
  }

  void frame(Session& session, const Frame& frame) override {
    const FrameInput& input = session.input_until(frame.time);
    for (const ActionEvent& action : input.actions) {
      if (action.kind == EventKind::start) {
        held_since_ = action.time;
        fire(action.id, frame, input.down("fire"));
      } else if (fault_ != Fault::value_by_frame) {
        meter_ += std::chrono::duration<double>(action.time - held_since_).count();
      }
    }
    if (fault_ == Fault::value_by_frame && input.down("fire")) meter_ += 1.0 / 60;
    for (; !shots_.empty() && shots_.front().first <= frame.index; shots_.pop_front()) {
      score_ += design_.points;
      if (design_.reports_events) session.event("state:shot", shots_.front().second);
    }
    session.event("present:frame");
    session.value("score", score_);
    session.value("meter", meter_);
  }

 private:
  void fire(EventId press, const Frame& frame, bool is_down) {
    const bool is_victim = presses_++ == design_.victim;
    if ((fault_ == Fault::polled && !is_down) || (fault_ == Fault::skipped_press && is_victim))
      return;
    const int extra = fault_ == Fault::late_stage && is_victim ? design_.extra_frames : 0;
    shots_.emplace_back(frame.index + design_.delay_frames + extra,
                        design_.gives_causes ? press : EventId::none);
  }

  Design design_;
  Fault fault_;
  int presses_ = 0;
  Micros held_since_{};
  double meter_ = 0;
  double score_ = 0;
  std::deque<std::pair<std::int64_t, EventId>> shots_;
};

int between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

/// Only the victim is so short that it falls between two frames at 30 Hz.
std::string generate_taps(int count, int victim) {
  std::string taps;
  for (int tap = 0, millis = 0; tap < count; ++tap) {
    millis += 100 * between(2, 6);
    taps += tap == victim ? fmt::format("at {}ms tap pad.a for {}ms\n", millis + between(2, 10),
                                        between(8, 20))
                          : fmt::format("at {}ms tap pad.a for {}ms\n", millis + between(0, 40),
                                        between(40, 120));
  }
  return taps;
}

TEST(PlantedFault, IsNeverPassed) {
  const Scratch scratch;
  check_property(8, [&] {
    const int taps = between(2, 120);
    const auto fault = static_cast<Fault>(between(1, 4));
    const Design design{between(0, 1) == 1,   between(0, 1) == 1 || fault == Fault::late_stage,
                        between(0, 2),        between(1, 100),
                        between(0, taps - 1), between(1, 12)};
    const std::string input = scratch.write("taps.txt", generate_taps(taps, design.victim));
    const auto factory = [&](Fault planted) {
      return [=](const GameSetup&) { return std::make_unique<GeneratedGame>(design, planted); };
    };
    const Games games{{"sound", factory(Fault::none)}, {"faulty", factory(fault)}};

    const auto passes_test = [&](const char* game) {
      const std::string outcome =
          design.reports_events
              ? fmt::format("latency input:pad.a -> state:shot <= {} frames", design.delay_frames)
              : fmt::format("value score == {} at end", taps * design.points);
      const Script script = parse_script(
          fmt::format("game {}\nrates 30hz 144hz\nphases 2\ntest \"t\"\nat 0s play {}\nexpect {}\n"
                      "expect same value meter at end",
                      game, input, outcome),
          {"generated.retap"});
      return run_test(script.tests.front(), {.game = {&games}}).status == TestStatus::passed;
    };
    const auto side = [&](const char* game) {
      return Side{game,
                  prepare_replay({input}, {.game = {&kClassGame, {game}}, .options = {&games}})};
    };
    const auto is_same = [&](std::vector<Side> sides) {
      return compare({std::move(sides), {parse_rate("30hz"), parse_rate("144hz")}, 2},
                     ignore_progress)
          .is_same();
    };

    RC_ASSERT(passes_test("sound"));
    RC_ASSERT(is_same({side("sound")}));
    RC_ASSERT_FALSE(passes_test("faulty"));
    RC_ASSERT_FALSE(is_same({side("sound"), side("faulty")}));
    if (fault == Fault::polled || fault == Fault::value_by_frame)
      RC_ASSERT_FALSE(is_same({side("faulty")}));
  });
}

}  // namespace
}  // namespace retap::test
