#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "scenario.hpp"

namespace retap::test {
namespace {

constexpr int kScenarios = 1000;

template <typename Visit>
void for_each_action(const Scenario& scenario, Visit visit) {
  for (int player = 1; player <= 2; ++player) {
    for (int action = 0; action < std::ssize(scenario.bindings.actions); ++action) {
      visit(ActionId{action}, player);
    }
  }
}

/// All that a game can read at `time`, but for movement since the last frame.
std::vector<std::int64_t> state_at(Micros time, const Scenario& scenario, Rig& rig) {
  rig.input.run_to(time, rig);
  std::vector<std::int64_t> state;
  for_each_action(scenario, [&](ActionId action, int player) {
    const Input& input = rig.input;
    const Axes axes = input.is_relative(action, player) ? input.total(action, player)
                                                        : input.value(action, player);
    state.insert(state.end(),
                 {input.down(action, player) ? 1 : 0, axes[0].millionths, axes[1].millionths});
  });
  return state;
}

void expect_alike(const Scenario& scenario, Rig& one, Rig& other) {
  for (const Micros after : {0ms, 7ms, 1000ms}) {
    EXPECT_EQ(state_at(scenario.end() + after, scenario, one),
              state_at(scenario.end() + after, scenario, other));
  }
  const auto [left, right] = std::ranges::mismatch(one.events, other.events);
  const auto describe = [](const Rig& rig, auto event) {
    if (event == rig.events.end()) return std::string("nothing");
    return fmt::format("kind {} of action {} for player {} at {}", static_cast<int>(event->kind),
                       static_cast<int>(event->action), event->player, format_time(event->time));
  };
  EXPECT_TRUE(one.events == other.events)
      << describe(one, left) << ", or " << describe(other, right);
}

TEST(Properties, CuttingTimeIntoFramesChangesNothing) {
  for_scenarios(kScenarios, [](const Scenario& scenario, Dice& dice) {
    Rig whole(scenario.bindings);
    play(scenario.steps, whole.input, whole);

    // Round frames land on samples and timers, and the others between them.
    const Micros unit = std::array<Micros, 3>{10ms, 1ms, 777us}[dice.below(3)];
    std::vector<Micros> frames;
    for (Micros time{}; time <= scenario.end(); time += (1 + dice.below(8)) * unit) {
      frames.push_back(time);
    }
    Rig cut(scenario.bindings);
    play(scenario.steps, cut.input, cut, frames);
    expect_alike(scenario, whole, cut);
  });
}

TEST(Properties, FeedingSamplesOneByOneChangesNothing) {
  for_scenarios(kScenarios, [](const Scenario& scenario, Dice& /*dice*/) {
    Rig batched(scenario.bindings);
    play(scenario.steps, batched.input, batched);
    Rig single(scenario.bindings);
    for (const Step& step : scenario.steps) play({&step, 1}, single.input, single);
    expect_alike(scenario, batched, single);
  });
}

TEST(Properties, TheFastPathGivesTheSameBitsAsTheGeneralOne) {
  for_scenarios(kScenarios, [](const Scenario& scenario, Dice& /*dice*/) {
    // A superseded twin before each axis sample changes nothing, but turns the fast path off.
    std::vector<Step> with_twins;
    for (const Step& step : scenario.steps) {
      if (control_type(step.sample.control) == ControlType::absolute) {
        with_twins.emplace_back(step).sample.superseded = true;
      }
      with_twins.push_back(step);
    }
    Rig fast(scenario.bindings);
    Rig slow(scenario.bindings);
    std::span<const Step> steps = scenario.steps;
    std::span<const Step> slow_steps = with_twins;
    const auto until = [](Micros time, std::span<const Step>& rest) {
      const auto end =
          std::ranges::find_if(rest, [&](const Step& step) { return step.sample.time > time; });
      const std::span<const Step> due{rest.begin(), end};
      rest = {end, rest.end()};
      return due;
    };
    for (Micros time{}; time < scenario.end() + 40ms; time += 40ms) {
      play(until(time, steps), fast.input, fast);
      play(until(time, slow_steps), slow.input, slow);
      ASSERT_EQ(state_at(time, scenario, fast), state_at(time, scenario, slow));
    }
    EXPECT_TRUE(fast.events == slow.events);
  });
}

TEST(Properties, ACopyContinuesAsTheOriginalDoes) {
  for_scenarios(kScenarios, [](const Scenario& scenario, Dice& dice) {
    const std::span<const Step> steps = scenario.steps;
    const int split = dice.below(static_cast<int>(steps.size()));
    Rig original(scenario.bindings);
    play(steps.first(split), original.input, original);
    Rig copy = original;
    play(steps.subspan(split), original.input, original);

    // This one has seen the future, and is rolled back.
    Rig rolled_back = original;
    rolled_back = copy;
    play(steps.subspan(split), copy.input, copy);
    play(steps.subspan(split), rolled_back.input, rolled_back);
    Rig twin = original;
    expect_alike(scenario, original, copy);
    expect_alike(scenario, twin, rolled_back);
  });
}

void expect_starts_closed(const Scenario& scenario, const std::vector<InputEvent>& events) {
  // A stick that was already out when focus returned can be turned with no press.
  const bool may_lack_cause = scenario.toml.find("rotation") != std::string::npos;
  std::set<std::pair<int, ActionId>> down;
  Micros latest{};
  std::map<EventId, Micros> times;
  for (const InputEvent& event : events) {
    EXPECT_LT(event.cause, event.id);
    // An input that a filter delayed keeps its device's time.
    const bool is_input = event.kind == EventKind::press || event.kind == EventKind::release;
    if (!is_input) {
      EXPECT_LE(std::exchange(latest, event.time), event.time);
    }
    if (event.cause != EventId::none) {
      EXPECT_LE(times.at(event.cause), event.time);
    }
    times[event.id] = event.time;
    if (event.kind == EventKind::start) {
      EXPECT_TRUE(down.emplace(event.player, event.action).second) << event.time.count();
      EXPECT_TRUE(event.cause != EventId::none || may_lack_cause) << event.time.count();
    } else if (event.kind == EventKind::end || event.kind == EventKind::cancel) {
      EXPECT_EQ(down.erase({event.player, event.action}), 1U) << event.time.count();
    }
  }
  EXPECT_EQ(down.size(), 0U);
}

TEST(Properties, EachStartHasOneEndOrCancelOnceAllIsReleased) {
  std::set<EventKind> kinds;
  for_scenarios(kScenarios, [&](const Scenario& scenario, Dice& /*dice*/) {
    Rig rig(scenario.bindings);
    play(scenario.steps, rig.input, rig);
    for (const std::string pad : {"pad", "pad2"}) {
      for (const char* axis : {".leftx", ".lefty", ".rightx", ".righty", ".lefttrigger"}) {
        rig.feed(sample_of(scenario.end() + 1ms, pad + axis, 0));
      }
    }
    rig.input.run_to(scenario.end() + 2s, rig);
    expect_starts_closed(scenario, rig.events);
    for (const InputEvent& event : rig.events) kinds.insert(event.kind);
  });
  for (const EventKind kind : {EventKind::end, EventKind::cancel, EventKind::conflict}) {
    EXPECT_TRUE(kinds.contains(kind));
  }
}

/// Plays part of each scenario, then `stop`. Nothing is down or moving then, nor starts later.
void expect_silence_after(void (*stop)(Rig&)) {
  for_scenarios(kScenarios / 2, [&](const Scenario& scenario, Dice& dice) {
    Rig rig(scenario.bindings);
    const int split = dice.below(static_cast<int>(scenario.steps.size()));
    play(std::span(scenario.steps).first(split), rig.input, rig);
    stop(rig);
    const Micros stopped = rig.input.now();
    const std::vector<std::int64_t> state = state_at(stopped, scenario, rig);
    for_each_action(scenario, [&](ActionId action, int player) {
      EXPECT_FALSE(rig.input.down(action, player));
      EXPECT_TRUE(rig.input.is_relative(action, player) ||
                  rig.input.value(action, player) == Axes{});
    });
    expect_starts_closed(scenario, rig.events);

    rig.events.clear();
    for (const char* command : {"tag red", "untag green"}) rig.obey(command);
    EXPECT_EQ(state_at(stopped + 2s, scenario, rig), state);
    EXPECT_EQ(std::ranges::count(rig.events, EventKind::start, &InputEvent::kind), 0);
  });
}

TEST(Properties, NothingStaysDownAfterAnUnplug) {
  expect_silence_after([](Rig& rig) {
    for (const char* name : {"pad", "pad2", "key", "key2", "mouse"}) {
      rig.feed(
          {.time = rig.input.now(), .device = *parse_device(name), .kind = SampleKind::unplug});
    }
  });
}

TEST(Properties, NothingStaysDownAfterABlur) {
  expect_silence_after(
      [](Rig& rig) { rig.feed({.time = rig.input.now(), .kind = SampleKind::blur}); });
}

TEST(Properties, NothingStaysDownUnderAnOpaqueContext) {
  expect_silence_after([](Rig& rig) {
    for (const char* command : {"push pause", "push pause@2"}) rig.obey(command);
  });
}

TEST(Properties, NothingStaysDownWhileAllIsDisabled) {
  expect_silence_after([](Rig& rig) {
    for (const char* command : {"disable all", "disable all@2"}) rig.obey(command);
  });
}

}  // namespace
}  // namespace retap::test
