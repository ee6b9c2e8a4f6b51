#include "text/input_step.hpp"

#include <fmt/core.h>

#include "model/scale.hpp"
#include "retap/error.hpp"
#include "support/numbers.hpp"
#include "text/word_cursor.hpp"

namespace retap::inline take {
namespace {

constexpr Micros kDefaultTap{50'000};
constexpr Micros kLongestMove = std::chrono::hours{24};

/// In the order of `InputVerb`.
constexpr std::array<std::string_view, 11> kVerbWords{"press",   "release", "tap",  "repeat",
                                                      "move",    "move",    "plug", "unplug",
                                                      "battery", "blur",    "focus"};

bool is_wheel_pair(const ControlRef& control) {
  return control.count == 2 && control.parts[0] == Control::mouse_wheelx;
}

ControlRef read_button(WordCursor& words, InputVerb verb) {
  const ControlRef control = words.control();
  const ControlType type = control_type(control.parts[0]);
  if (verb == InputVerb::repeat ? type == ControlType::button && !control.sector
                                : type == ControlType::button || control.sector) {
    return control;
  }
  const std::string name = control_name(control);
  if (verb == InputVerb::repeat) throw Error(name + " is no key or button, so it cannot repeat");
  if (type == ControlType::relative) {
    throw Error(fmt::format("{0} is no button; write \"move {0} by ...\"", name));
  }
  if (has_units(control.parts[0]) || control.count > 1) {
    throw Error(fmt::format("{0} is no button; write \"move {0} to ...\"", name));
  }
  return control;
}

Fixed read_amount(WordCursor& words, Control axis) {
  const auto amount = words.done() ? std::nullopt : parse_fixed(words.rest().front().text);
  if (control_type(axis) == ControlType::relative) {
    if (!amount) words.expected("a number");
    if (std::max(*amount, -*amount) > Fixed::from_int(kSensorLimit) &&
        amount->millionths % Fixed::kOne != 0) {
      words.expected(fmt::format("a whole number, or a fraction within {}", kSensorLimit));
    }
  } else {
    const std::int64_t highest = has_units(axis) ? kSensorLimit : 1;
    const std::int64_t lowest = is_trigger(axis) ? 0 : -highest;
    if (!amount || *amount < Fixed::from_int(lowest) || *amount > Fixed::from_int(highest)) {
      words.expected(fmt::format("a number from {} to {}", lowest, highest));
    }
  }
  words.word("a number");
  return *amount;
}

void read_move(WordCursor& words, InputStep& step) {
  step.control = words.control();
  const ControlType type = control_type(step.control.parts[0]);
  if (type == ControlType::button || step.control.sector) {
    throw Error(control_name(step.control) + " is a button; use press, release or tap");
  }
  const bool relative = type == ControlType::relative;
  if (!words.accept(relative ? "by" : "to")) words.expected(relative ? "\"by\"" : "\"to\"");
  step.verb = relative ? InputVerb::move_by : InputVerb::move_to;

  const int first = is_wheel_pair(step.control) && words.rest().size() == 1 ? 1 : 0;
  for (int part = first; part < step.control.count; ++part) {
    if (part > first && words.done()) {
      throw Error(fmt::format("{} has {} axes, so it needs as many numbers",
                              control_name(step.control), step.control.count));
    }
    step.amounts[part] = read_amount(words, step.control.parts[part]);
  }
  if (!relative && words.accept("over")) step.duration = words.time();
  if (step.duration > kLongestMove) throw Error("a move is over the limit of 24 hours");
}

Fixed read_percent(WordCursor& words) {
  std::string_view text = words.done() ? std::string_view() : words.rest().front().text;
  if (text.ends_with('%')) text.remove_suffix(1);
  const auto percent = parse_integer(text);
  if (!percent || *percent < 0 || *percent > 100) words.expected("a percentage from 0 to 100");
  words.word("a percentage");
  return Fixed::from_int(*percent);
}

}  // namespace

std::optional<InputStep> parse_input_step(std::span<const Word> words) {
  WordCursor cursor(words);
  std::size_t verb = 0;
  while (verb < kVerbWords.size() && !cursor.accept(kVerbWords[verb])) ++verb;
  if (verb == kVerbWords.size()) return std::nullopt;

  InputStep step{.verb = static_cast<InputVerb>(verb)};
  if (step.verb <= InputVerb::repeat) {
    step.control = read_button(cursor, step.verb);
  } else if (step.verb <= InputVerb::move_by) {
    read_move(cursor, step);
  } else if (step.verb <= InputVerb::battery) {
    step.control.device = cursor.device();
  }
  if (step.verb == InputVerb::tap)
    step.duration = cursor.accept("for") ? cursor.time() : kDefaultTap;
  if (step.verb == InputVerb::battery) step.amounts[0] = read_percent(cursor);
  cursor.finish();
  return step;
}

std::string format_input_step(const InputStep& step) {
  std::string text(kVerbWords[static_cast<std::size_t>(step.verb)]);
  if (step.verb <= InputVerb::move_by) {
    text += ' ' + control_name(step.control);
  } else if (step.verb <= InputVerb::battery) {
    text += ' ' + device_name(step.control.device);
  }
  if (step.verb == InputVerb::tap) text += " for " + format_time(step.duration);
  if (step.verb == InputVerb::battery) text += ' ' + format_fixed(step.amounts[0]);
  if (step.verb == InputVerb::move_to || step.verb == InputVerb::move_by) {
    text += step.verb == InputVerb::move_to ? " to" : " by";
    for (int part = 0; part < step.control.count; ++part) {
      text += ' ' + format_fixed(step.amounts[part]);
    }
    if (step.duration > Micros{0}) text += " over " + format_time(step.duration);
  }
  return text;
}

}  // namespace retap::inline take
