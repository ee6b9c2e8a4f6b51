#include "scenario.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace retap::test {
namespace {

// Each roll is a statement of its own or in braces, since the order of arguments is not fixed.
std::string joined(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

std::string any_span(Dice& dice) { return dice.pick({"'10ms'", "'30ms'", "'50ms'", "'120ms'"}); }
std::string any_tag(Dice& dice) { return dice.pick({"red", "green"}); }
std::string any_action(Dice& dice) { return dice.pick({"a0", "a1", "a2", "a3", "a4"}); }
std::string any_context(Dice& dice) { return dice.pick({"base", "base", "base", "over", "menu"}); }

std::string any_button(Dice& dice) {
  return dice.pick({"pad.a", "pad.a", "pad.b", "pad.b", "pad.x", "key.w", "pad.lefttrigger",
                    "pad.lstick:right", "pad.lstick:up", "pad.rightx", "pad.dpad:down",
                    "pad.dpad:down_right", "pad.dpdown"});
}

std::string any_modifiers(Dice& dice) {
  if (!dice.one_in(4)) return {};
  return "modifiers = " + dice.pick({"'pad.y'\n", "'pad.y'\n", "'key.q'\n", "['pad.y', 'key.q']\n",
                                     "'pad.righty'\n", "'pad.dpad:right'\n"});
}

/// `keys` with a debounce and a repeat, each if the dice and the binding allow it.
std::string with_any_timing(Dice& dice, std::string keys) {
  const auto has_any = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(
        words, [&](const char* word) { return keys.find(word) != std::string::npos; });
  };
  if (dice.one_in(3) && has_any({"pad.a", "pad.b", "pad.x", "key.", "pad.dp", "wheel"}))
    keys += "\ndebounce = " + dice.pick({"'1ms'", "'10ms'", "'30ms'"});
  if (dice.one_in(4) && !has_any({"tap", "rotation", "'release'", "wheel", "'move'", "'look'"}))
    keys += joined({"\nrepeat = ", any_span(dice), dice.pick({"", "\nrepeat_delay = '20ms'"})});
  return keys;
}

std::vector<std::string> distinct_buttons(Dice& dice, int count) {
  std::vector<std::string> buttons;
  while (std::ssize(buttons) < count) {
    const std::string button = "'" + any_button(dice) + "'";
    if (std::ranges::count(buttons, button) == 0) buttons.push_back(button);
  }
  return buttons;
}

std::string any_chord(Dice& dice) {
  std::string text = "[";
  for (const std::string& button : distinct_buttons(dice, 2 + dice.below(2))) text += button + ",";
  return text + "]";
}

std::string any_sequence(Dice& dice) {
  std::string text = "sequence = [";
  for (int steps = 1 + dice.below(3); steps > 0; --steps) {
    if (dice.one_in(6)) {
      text += any_chord(dice) + ",";
    } else if (dice.one_in(6)) {
      text += joined({"{ control = '", any_button(dice), "', hold = ", any_span(dice), " },"});
    } else {
      text += "'" + any_button(dice) + "',";
    }
  }
  return joined({text, "]", dice.pick({"", "\nloose = true", "\nexclusive = true"}),
                 dice.pick({"", "\ngap = '50ms'", "\nwithin = '120ms'"})});
}

std::string any_filters(Dice& dice) {
  std::string text = "\nfilters = [";
  for (int count = dice.below(4); count > 0; --count) {
    text += dice.pick({"{ kind = 'deadzone' },", "{ kind = 'lowpass', rc = '5ms' },",
                       "{ kind = 'deadzone', inner = 0.2, outer = 0.9 }, { kind = 'lowpass' },",
                       "{ kind = 'average', window = '7ms' },", "{ kind = 'settle' },",
                       "{ kind = 'snapback' },", "{ kind = 'curve' },", "{ kind = 'invert' },"});
  }
  return text + "]";
}

std::string any_button_source(Dice& dice) {
  std::string control = "control = '" + any_button(dice) + "'\n";
  switch (dice.below(13)) {
    case 0:
      return control + "hold = " + any_span(dice);
    case 1:
      return control + "tap = " + any_span(dice);
    case 2:
      return control + "taps = 2\ngap = '120ms'";
    case 3:
      return "control = 'pad.lstick'\nrotation = " + dice.pick({"90", "-45\nwithin = '50ms'"});
    case 4:
      return "control = 'pad.lefttrigger'\npress = 0.3" + any_filters(dice);
    case 5:
    case 6:
    case 7:
      return joined({"chord = ", any_chord(dice), "\nwithin = ", any_span(dice), "\npolicy = ",
                     dice.pick({"'delay'", "'additive'", "'release'", "'override'"})});
    case 8:
      return any_sequence(dice);
    case 9:
      return dice.pick({"control = 'mouse.wheel:up'", "control = 'mouse.wheel:down'\ntaps = 2",
                        "sequence = ['pad.a', 'mouse.wheel:up']",
                        "chord = ['pad.b', 'mouse.wheel:up']", "control = 'key.w+a+q+d:up_right'"});
    default:
      return control;
  }
}

std::string any_axis_binding(Dice& dice) {
  if (dice.one_in(5)) {
    return "action = 'look'\ncontrol = 'mouse.move'\nfilters = " +
           dice.pick({"[]", "[{ kind = 'scale', per = 3 }, { kind = 'lowpass' }]"});
  }
  std::string text = dice.pick({"action = 'move'\n", "action = 'look'\nspeed = 7\n"});
  if (dice.one_in(3)) {
    const std::vector<std::string> sides = distinct_buttons(dice, 3);
    text += fmt::format("composite = {{ left = {}, right = {}, up = {} }}\nopposite = 'last'",
                        sides[0], sides[1], sides[2]);
  } else if (dice.one_in(5)) {
    text +=
        "composite = { left = 'pad.dpleft', right = 'pad.dpright', up = 'pad.dpup', "
        "down = 'pad.dpdown' }\nopposite = { x = 'first', y = 'last' }";
  } else {
    text += dice.pick({"control = 'pad.lstick'", "control = 'pad.rstick'"});
  }
  return text + any_filters(dice);
}

std::string any_rules(Dice& dice, int action) {
  std::string text = fmt::format("[action.a{}]\n", action);
  if (dice.one_in(3)) text += "requires = 'red'\n" + dice.pick({"", "aftertouch = '30ms'\n"});
  if (dice.one_in(3)) text += "blocked_by = 'green'\n";
  if (dice.one_in(2)) text += "buffer = " + any_span(dice) + "\n";
  if (dice.one_in(4)) text += fmt::format("interrupts = 'a{}'\n", (action + 1 + dice.below(4)) % 5);
  if (dice.one_in(3)) {
    text += joined({"lasts = '50ms'\nwindows = [{ tag = '", any_tag(dice),
                    "', from = ", dice.pick({"'0ms'", "'20ms'"}), " }]\n"});
  }
  return text;
}

std::string any_bindings(Dice& dice) {
  std::string text = "start = ['base']\naction.move.type = 'axis2'\naction.look.type = 'axis2'\n";
  text += "[context.pause]\nopaque = true\n[context.menu]\nopaque = true\n[context.base]\n";
  if (dice.one_in(3)) text += "on = { a0 = 'over' }\n";
  text += "[context.over]\non = { a1 = 'base' }\n";
  for (int action = 0; action < 5; ++action) text += any_rules(dice, action);
  for (int count = 3 + dice.below(12); count > 0; --count) {
    text += joined({"[[bind]]\ncontext = '", any_context(dice), "'\n",
                    dice.one_in(5) ? "consume = false\n" : "", any_modifiers(dice)});
    if (dice.one_in(4)) {
      text += with_any_timing(dice, any_axis_binding(dice)) + "\n";
    } else {
      text += joined({"action = ", dice.one_in(5) ? "['a3', 'a4']" : "'" + any_action(dice) + "'",
                      "\n", with_any_timing(dice, any_button_source(dice)), "\n"});
    }
  }
  return text;
}

/// Some of these are refused, which must do no harm either.
std::string any_command(Dice& dice) {
  const std::string player = dice.one_in(5) ? "@2" : "";
  switch (dice.below(10)) {
    case 0:
    case 1:
      return joined({dice.pick({"push ", "pop ", "pop "}), dice.pick({"over", "menu"}), player});
    case 2:
    case 3:
      return joined({dice.pick({"disable ", "enable ", "enable ", "enable "}),
                     dice.pick({"all", "a1", "move", "pad.a", "pad.lstick", "pad.y", "pad.dpdown"}),
                     player});
    case 4:
    case 5:
      return joined(
          {"rebind ", any_action(dice), player, " ", any_button(dice), " to ", any_button(dice)});
    case 6:
      return dice.pick({"assign key2@2", "assign pad2@1", "assign pad2@2",
                        "rebind move pad.lstick to pad.rstick",
                        "rebind look pad.rstick to pad.lstick", "rebind a2 pad.a to mouse.wheel:up",
                        "rebind a3 pad.y to pad.b"});
    default:
      return joined({dice.pick({"tag ", "untag "}), any_tag(dice), player});
  }
}

/// A stick and a trigger that wander for a while, a report about every millisecond.
void add_wandering(Dice& dice, Micros time, const std::string& pad, std::vector<Step>& steps) {
  const std::array<std::string, 3> axes{pad + dice.pick({".leftx", ".rightx"}),
                                        pad + dice.pick({".lefty", ".righty"}),
                                        pad + ".lefttrigger"};
  const Micros period{dice.one_in(2) ? 1000 : 300 + dice.below(3000)};
  std::array<int, 3> levels{dice.below(201) - 100, dice.below(201) - 100, dice.below(101)};
  for (int reports = dice.below(30); reports > 0; --reports, time += period) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      levels[i] = std::clamp(levels[i] + dice.below(31) - 15, i == 2 ? 0 : -100, 100);
      if (!dice.one_in(5)) steps.push_back({sample_of(time, axes[i], levels[i] / 100.0)});
    }
  }
}

void add_any_steps(Dice& dice, Micros time, std::vector<Step>& steps) {
  const std::string pad = dice.one_in(5) ? "pad2" : "pad";
  const int roll = dice.below(54) - 14;
  if (roll < -12) {
    steps.push_back({sample_of(time, "mouse.wheely", (dice.below(9) - 3) / 2.0)});
  } else if (roll < 0) {
    // Modifiers and directions, which are held for longer.
    const std::string button =
        dice.one_in(4)
            ? dice.pick({"key.q", "key.d", "key2.d"})
            : pad + dice.pick({".y", ".y", ".dpdown", ".dpdown", ".dpright", ".dpright", ".dpup"});
    steps.push_back({sample_of(time, button, 1)});
    steps.push_back({sample_of(time + dice.below(24) * 10ms, button, 0)});
  } else if (roll < 22) {
    const std::string button = dice.one_in(5) ? dice.pick({"key.w", "key.w", "key2.w"})
                                              : pad + dice.pick({".a", ".a", ".b", ".b", ".x"});
    steps.push_back({sample_of(time, button, 1)});
    steps.push_back({sample_of(time + dice.below(12) * 10ms, button, 0)});
  } else if (roll < 28) {
    const std::string axis = pad + dice.pick({".leftx", ".lefty", ".rightx", ".lefttrigger"});
    steps.push_back({sample_of(time, axis, dice.below(2))});
  } else if (roll < 30) {
    add_wandering(dice, time, pad, steps);
  } else if (roll < 32) {
    steps.push_back({sample_of(time, "mouse.movex", dice.below(21) - 10)});
  } else if (roll < 33) {
    const DeviceId device = parse_device(pad).value();
    const auto [away, back] =
        std::array{std::pair{SampleKind::unplug, SampleKind::plug},
                   std::pair{SampleKind::blur, SampleKind::focus},
                   std::pair{SampleKind::gap, SampleKind::repeat}}[dice.below(3)];
    steps.push_back({{.time = time, .device = device, .kind = away}});
    steps.push_back({{.time = time + dice.below(5) * 10ms, .device = device, .kind = back}});
  } else {
    steps.push_back({{.time = time}, parse_command(any_command(dice))});
  }
}

Scenario any_scenario(Dice& dice) {
  Scenario scenario{any_bindings(dice)};
  scenario.bindings = parse_bindings(scenario.toml, "random.toml");
  Micros time{};
  for (int count = 20 + dice.below(130); count > 0; --count) {
    time += dice.below(4) * 10ms;
    add_any_steps(dice, time + Micros{dice.one_in(6) ? dice.below(2000) : 0}, scenario.steps);
  }
  std::ranges::stable_sort(scenario.steps, {}, [](const Step& step) {
    return std::pair{step.sample.time, step.command.has_value()};
  });
  return scenario;
}

}  // namespace

void for_scenarios(int count, const std::function<void(const Scenario&, Dice&)>& check) {
  for (int index = 0; index < count && !testing::Test::HasFailure(); ++index) {
    Dice dice((std::uint64_t{1'000'000} * GTEST_FLAG_GET(random_seed)) + index);
    const Scenario scenario = any_scenario(dice);
    SCOPED_TRACE(fmt::format("scenario {}, with the bindings\n{}", index, scenario.toml));
    check(scenario, dice);
  }
}

void play(std::span<const Step> steps, Input& input, EventSink& sink,
          std::span<const Micros> frames) {
  std::vector<Sample> batch;
  const auto flush = [&] {
    input.feed(batch, sink);
    batch.clear();
  };
  for (const Step& step : steps) {
    const Micros time = step.sample.time;
    for (; !frames.empty() && (frames[0] < time || (frames[0] == time && step.command));
         frames = frames.subspan(1)) {
      flush();
      input.advance(frames[0], sink);
    }
    if (step.command) {
      flush();
      input.command(time, *step.command, sink);
    } else {
      batch.push_back(step.sample);
    }
  }
  flush();
}

}  // namespace retap::test
