#include "script/parse_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "script/format_script.hpp"
#include "script/gestures.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap::inline script {
namespace {

constexpr std::int64_t kTapMicros = 50'000;
constexpr std::int64_t kShortestPeriod = 1000;
constexpr std::int64_t kLargestPixel = 32767;
constexpr Micros kLongestGlide = std::chrono::hours{24};
constexpr std::string_view kActionPrefix = "action:";
constexpr ControlRef kLeftButton{{DeviceKind::mouse}, {Control::mouse_left}, 1};

bool names_action(const Word& word) { return lower_case(word.text).starts_with(kActionPrefix); }

bool number_comes_next(const WordCursor& words) {
  return !words.done() && words.rest().front().text.find_first_of("-0123456789") == 0;
}

/// `120 80`, with or without a comma.
Pixel read_pixel(WordCursor& words) {
  std::vector<std::int32_t> numbers;
  const auto refuse = [&] { words.expected("a pixel such as 120 80, each from 0 to 32767,"); };
  while (numbers.size() < 2) {
    if (words.done()) refuse();
    std::string text = words.rest().front().text;
    std::ranges::replace(text, ',', ' ');
    for (const std::string_view part : split_at_blanks(text)) {
      const std::int64_t number = parse_integer(part).value_or(-1);
      if (number < 0 || number > kLargestPixel || numbers.size() == 2) refuse();
      numbers.push_back(static_cast<std::int32_t>(number));
    }
    words.word("a pixel");
  }
  return {numbers[0], numbers[1]};
}

/// The direction of an axis may stand after the player, or as a word of its own.
ActionName read_action(WordCursor& words) {
  std::string text = words.word("an action").substr(kActionPrefix.size());
  std::string direction;
  if (const std::size_t colon = text.find(':', text.find('@')); colon != std::string::npos) {
    direction = text.substr(colon);
    text.erase(colon);
  } else if (!words.done() && parse_sector(lower_case(words.rest().front().text))) {
    direction = ':' + lower_case(words.word("a direction"));
  }
  const PlayerName action = split_player(text);
  if (action.name.empty()) throw Error("expected an action's name, as in action:jump");
  return {std::string(action.name) + direction, action.player};
}

ControlRef read_pressed_control(WordCursor& words) {
  const std::array<Word, 2> press{Word{"press"}, Word{words.word("a control such as pad.a")}};
  return parse_input_step(press)->control;
}

bool is_mouse_button(const ControlRef& control) {
  return control.device.kind == DeviceKind::mouse &&
         control_type(control.parts[0]) == ControlType::button;
}

ControlRef read_click_button(WordCursor& words) {
  if (words.done() || number_comes_next(words) ||
      std::ranges::any_of(std::array{"at", "for", "every"},
                          [&](const char* keyword) { return comes_next(words, keyword); })) {
    return kLeftButton;
  }
  const std::string& name = words.rest().front().text;
  const std::optional<ControlRef> button =
      parse_control(name.find('.') == std::string::npos ? "mouse." + name : name);
  if (!button || !is_mouse_button(*button))
    words.expected("a mouse's button such as mouse.right, or a pixel such as 120 80,");
  words.word("a button");
  return *button;
}

/// Takes `for`, `every` and `until`, in any order, and gives the rest their defaults.
void read_timing(WordCursor& words, PressStep& press, const WaitNames& waits) {
  const bool types = std::holds_alternative<TypedText>(press.target);
  std::optional<Delay> hold;
  std::optional<Delay> every;
  while (!words.done()) {
    if (!hold && words.accept("for")) {
      hold = read_delay(words, "a time");
    } else if (!every && words.accept("every")) {
      every = read_delay(words, "a time");
    } else if (!types && !press.until && words.accept("until")) {
      press.until = read_moment(words, waits);
    } else {
      words.finish();
    }
  }
  if (!types && every.has_value() != press.until.has_value())
    throw Error(R"(autofire needs both "every" and "until", as in "every 100ms until 2s")");
  press.hold = hold.value_or(Delay{kTapMicros});
  if (types) press.every = {2 * press.hold.amount, press.hold.in_frames};
  if (!every) return;
  press.every = *every;
  const std::int64_t half = every->amount / 2;
  if (!hold) press.hold = {every->in_frames ? half : std::min(half, kTapMicros), every->in_frames};
}

void check_timing(const PressStep& press, const Moment& at) {
  const auto& [hold, every] = std::tie(press.hold, press.every);
  const bool repeats = press.until || std::holds_alternative<TypedText>(press.target);
  if (repeats && every.amount < (every.in_frames ? 2 : kShortestPeriod))
    throw Error(R"("every" must be at least 1ms or 2 frames)");
  if (hold.in_frames && hold.amount == 0) throw Error("a tap lasts at least 1 frame");
  for (const Delay delay : {hold, every}) {
    if (delay.in_frames && delay.amount >= kMaxFramesInRun)
      throw Error("this is past the limit of 100 million frames a run");
  }
  if (repeats && hold.in_frames == every.in_frames && hold.amount >= every.amount) {
    throw Error(fmt::format("a tap of {} is not over when the next begins, {} later",
                            format_delay(hold), format_delay(every)));
  }
  if (press.until && is_never_before(at, *press.until))
    throw Error(R"(nothing is pressed: "until" is not after the line's time)");
}

TimedLine finish_press(WordCursor& words, PressStep press, const Moment& at,
                       const WaitNames& waits) {
  if (press.verb == InputVerb::tap) read_timing(words, press, waits);
  words.finish();
  check_timing(press, at);
  const auto* control = std::get_if<ControlRef>(&press.target);
  if (control == nullptr || press.pixel || press.until || press.hold.in_frames)
    return {at, std::move(press)};
  return {at, InputStep{press.verb, *control, {}, Micros{press.hold.amount}}};
}

PressStep read_press(WordCursor& words, InputVerb verb) {
  if (!words.done() && names_action(words.rest().front())) {
    PressStep press{verb, read_action(words)};
    if (words.accept("at")) press.pixel = read_pixel(words);
    return press;
  }
  const ControlRef control = read_pressed_control(words);
  PressStep press{verb, control};
  if (control.device.kind == DeviceKind::mouse && words.accept("at"))
    press.pixel = read_pixel(words);
  return press;
}

PressStep read_click(WordCursor& words) {
  PressStep click{InputVerb::tap, read_click_button(words)};
  if (words.accept("at") || number_comes_next(words)) click.pixel = read_pixel(words);
  return click;
}

PressStep read_text_to_type(WordCursor& words) {
  const std::string& text = words.word("text, in quotes,");
  if (text.empty()) throw Error("nothing is typed: the text is empty");
  const auto odd = std::ranges::find_if_not(text, has_key);
  if (odd == text.end()) return {InputVerb::tap, TypedText{text}};
  const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) >> 6) == 2; };
  throw Error(fmt::format("no key of the US layout types {}, which is character {} of the text",
                          quote(std::string(odd, std::find_if_not(odd + 1, text.end(), continues))),
                          odd - text.begin() + 1));
}

PointStep read_point(WordCursor& words) {
  if (!words.accept("to")) {
    words.expected(R"("to" and a pixel, or else "move mouse.move by DX DY",)");
  }
  PointStep move{read_pixel(words)};
  if (words.accept("over")) move.duration = words.time();
  if (move.duration > kLongestGlide) throw Error("a move is over the limit of 24 hours");
  words.finish();
  return move;
}

}  // namespace

std::optional<TimedLine> read_input_line(WordCursor words, const Moment& at,
                                         const WaitNames& waits) {
  const std::span<const Word> whole = words.rest();
  if (words.accept("tap")) return finish_press(words, read_press(words, InputVerb::tap), at, waits);
  if (words.accept("press"))
    return finish_press(words, read_press(words, InputVerb::press), at, waits);
  if (words.accept("release"))
    return finish_press(words, read_press(words, InputVerb::release), at, waits);
  if (words.accept("click")) return finish_press(words, read_click(words), at, waits);
  if (words.accept("type")) return finish_press(words, read_text_to_type(words), at, waits);
  if (words.accept("move") && words.accept("mouse")) return TimedLine{at, read_point(words)};
  const std::optional<InputStep> step = parse_input_step(whole);
  return step ? std::optional(TimedLine{at, *step}) : std::nullopt;
}

}  // namespace retap::inline script
