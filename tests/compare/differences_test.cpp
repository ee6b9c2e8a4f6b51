#include <gmock/gmock.h>

#include <cmath>

#include "analyses/compare/comparison_report.hpp"
#include "games/kinds.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

using Update = std::function<void(Session&, const Frame&, const FrameInput&)>;

/// Each run gets a copy of `update`, with its state as it was at first.
class UpdatingGame final : public Game {
 public:
  explicit UpdatingGame(Update update) : update_(std::move(update)) {}

  [[nodiscard]] GameInfo describe() const override {
    return {
        .bindings =
            "bind = [{action = 'jump', control = 'pad.a'}, {action = 'kick', control = 'pad.b'}]"};
  }
  void frame(Session& session, const Frame& frame) override {
    update_(session, frame, session.input_until(frame.time));
  }

 private:
  Update update_;
};

/// What differs at 30 Hz from 240 Hz, as `KIND NAME`.
std::vector<std::string> differences_of(const std::string& input, const Update& update) {
  const Scratch scratch;
  const Games games{
      {"game", [&](const GameSetup&) { return std::make_unique<UpdatingGame>(update); }}};
  const RunSpec spec{.game = {&kClassGame, {"game"}}, .options = {&games}};
  const Replay replay = prepare_replay({scratch.write("input.txt", input)}, spec);
  const Comparison comparison =
      compare({{{"", replay}}, {parse_rate("30hz"), parse_rate("240hz")}, 4}, ignore_progress);
  std::vector<std::string> found;
  for (const auto& [difference, phases] : comparison.rates.front().differences) {
    found.push_back(std::string(difference_kind_name(difference.kind)) + " " + difference.name);
  }
  return found;
}

double seconds_of(Micros time) { return std::chrono::duration<double>(time).count(); }

constexpr const char* kTaps =
    "at 105ms tap pad.a for 117ms\nat 512ms tap pad.a for 283ms\nat 1307ms tap pad.a for 151ms";

TEST(Differences, AShiftInTimingIsNone) {
  const auto walk = [x = 0.0, late = EventId::none](Session& session, const Frame& frame,
                                                    const FrameInput& input) mutable {
    if (late != EventId::none) session.event("anim:jump", late);
    late = input.started("jump");
    session.event("present:frame");
    session.value("x", x += input.down("jump") ? seconds_of(frame.length) : 0);
    session.value("mode", input.down("jump") ? "walking" : "idle");
  };
  EXPECT_THAT(differences_of(kTaps, walk), IsEmpty());
}

TEST(Differences, ASpeedThatIsPerFrameDrifts) {
  const auto walk = [x = 0.0](Session& session, const Frame&, const FrameInput& input) mutable {
    session.value("x", x += input.down("jump") ? 0.1 : 0);
  };
  EXPECT_THAT(differences_of(kTaps, walk), ElementsAre("value x"));
}

TEST(Differences, FrictionThatIsPerFrameDriftsAndTrueFrictionDoesNot) {
  const auto slide_with = [](double (*friction)(double)) {
    return [friction, speed = 0.0, x = 0.0](Session& session, const Frame& frame,
                                            const FrameInput& input) mutable {
      const double before = speed;
      speed *= friction(seconds_of(frame.length));
      session.value("x", x += (before + speed) / 2 * seconds_of(frame.length));
      if (input.started("jump") != EventId::none) speed = 1;
    };
  };
  EXPECT_THAT(
      differences_of("at 105ms tap pad.a", slide_with([](double step) { return 1 - 8 * step; })),
      ElementsAre("value x"));
  EXPECT_THAT(differences_of("at 105ms tap pad.a",
                             slide_with([](double step) { return std::exp(-8 * step); })),
              IsEmpty());
}

TEST(Differences, ATimerThatCountsFramesMovesItsEvent) {
  const auto count = [](Session& session, const Frame& frame, const FrameInput&) {
    if (frame.index == 30) session.event("anim:open", session.event("state:open"));
  };
  EXPECT_THAT(differences_of(kTaps, count), ElementsAre("moved state:open"));
}

TEST(Differences, PressesThatAreHandledInTheCodesOrderSwap) {
  const auto kick_first = [](Session& session, const Frame&, const FrameInput& input) {
    for (const std::string action : {"kick", "jump"}) {
      if (input.started(action) != EventId::none)
        session.event("state:" + action, input.started(action));
    }
  };
  EXPECT_THAT(differences_of("at 105ms tap pad.a\nat 115ms tap pad.b", kick_first),
              ElementsAre("order state:kick"));
}

TEST(Differences, EventsWithNoCausesAreMatchedByTime) {
  const auto poll = [was_down = false](Session& session, const Frame&,
                                       const FrameInput& input) mutable {
    if (input.down("jump") && !was_down) session.event("state:jumping");
    was_down = input.down("jump");
  };
  EXPECT_THAT(differences_of(kTaps, poll), IsEmpty());
  EXPECT_THAT(differences_of(kTaps + std::string("\nat 2005ms tap pad.a for 10ms"), poll),
              ElementsAre("missing state:jumping"));
}

TEST(Differences, OneCoinInAHundredIsOne) {
  std::string taps = "at 55ms tap pad.a for 10ms\n";
  for (int tap = 1; tap < 100; ++tap) taps += "at +500ms tap pad.a for 80ms\n";
  const auto collect = [coins = 0, was_down = false](Session& session, const Frame&,
                                                     const FrameInput& input) mutable {
    coins += input.down("jump") && !was_down ? 1 : 0;
    was_down = input.down("jump");
    session.value("coins", coins);
  };
  EXPECT_THAT(differences_of(taps, collect), ElementsAre("value coins"));
}

TEST(Differences, ADashThatOnlySomePhasesLoseIsNoNoise) {
  std::string taps;
  for (int tap = 0; tap < 20; ++tap) {
    taps += "at " + std::to_string(tap * 1000 + 105) + "ms tap pad.a for " +
            (tap == 9 ? "10ms\n" : "80ms\n");
  }
  const auto dash = [x = 0.0, left = 0.0, was_down = false](Session& session, const Frame& frame,
                                                            const FrameInput& input) mutable {
    if (input.down("jump") && !was_down) left = 0.2;
    was_down = input.down("jump");
    const double step = std::min(left, seconds_of(frame.length));
    left -= step;
    session.value("x", x += step);
  };
  EXPECT_THAT(differences_of(taps, dash), ElementsAre("value x"));
}

TEST(Differences, AnEventOfEveryFrameIsOneUnlessItOnlyMarksTheFrame) {
  const auto autofire = [](Session& session, const Frame&, const FrameInput& input) {
    if (input.down("jump")) session.event("state:shot");
    session.event("present:frame");
  };
  EXPECT_THAT(differences_of("at 0s press pad.a", autofire), ElementsAre("missing state:shot"));
}

TEST(Differences, ALoadingScreenOfAnyLengthIsNone) {
  const auto load = [ready = Micros{0}, opened = false](Session& session, const Frame& frame,
                                                        const FrameInput&) mutable {
    if (frame.index == 0) session.loading();
    if (frame.index == 20) {
      session.sync("level");
      ready = frame.time;
    }
    if (frame.index > 20 && frame.time > ready + 1s && !std::exchange(opened, true)) {
      session.event("state:open");
    }
  };
  EXPECT_THAT(differences_of(std::string("played seed 1\nat 50ms sync level\n") + kTaps, load),
              IsEmpty());
}

TEST(Differences, AGameThatBreaksAtOneRateEndsDifferently) {
  const auto choke = [](Session&, const Frame& frame, const FrameInput&) {
    if (frame.index > 3 && frame.length > 20ms) throw RunFailure("too slow");
  };
  EXPECT_THAT(differences_of(kTaps, choke), ElementsAre("ending "));
}

}  // namespace
}  // namespace retap::test
