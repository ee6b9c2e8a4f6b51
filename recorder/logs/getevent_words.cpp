#include "logs/getevent_words.hpp"

#include <libevdev/libevdev.h>

#include <array>
#include <utility>

#include "logs/scanner.hpp"

namespace retap {
namespace {

using GeteventName = std::pair<std::string_view, std::uint16_t>;

/// Each is the first name that the kernel's header gives its code, and one that libevdev lacks.
constexpr auto kGeteventKeys =
    std::to_array<GeteventName>({{"BTN_MISC", BTN_MISC},
                                 {"BTN_MOUSE", BTN_MOUSE},
                                 {"BTN_JOYSTICK", BTN_JOYSTICK},
                                 {"BTN_GAMEPAD", BTN_GAMEPAD},
                                 {"BTN_DIGI", BTN_DIGI},
                                 {"BTN_WHEEL", BTN_WHEEL},
                                 {"BTN_TRIGGER_HAPPY", BTN_TRIGGER_HAPPY}});

constexpr auto kGeteventValues = std::to_array<GeteventName>({{"UP", 0},
                                                              {"DOWN", 1},
                                                              {"REPEAT", 2},
                                                              {"MT_TOOL_FINGER", MT_TOOL_FINGER},
                                                              {"MT_TOOL_PEN", MT_TOOL_PEN},
                                                              {"MT_TOOL_PALM", MT_TOOL_PALM},
                                                              {"MT_TOOL_DIAL", MT_TOOL_DIAL}});

/// It is padded to its full width, so a shorter one was cut.
template <typename Integer>
std::optional<Integer> padded_hexadecimal(std::string_view word) {
  Integer value = 0;
  const bool whole = word.size() == 2 * sizeof value && Scanner(word).number<16>(value);
  return whole ? std::optional(value) : std::nullopt;
}

std::optional<std::uint16_t> found_by_libevdev(int number) {
  return number >= 0 ? std::optional(static_cast<std::uint16_t>(number)) : std::nullopt;
}

/// getevent cuts a name after this many letters.
constexpr std::size_t kLongestName = 20;

std::optional<std::uint16_t> code_of_cut_name(std::uint16_t type, std::string_view start) {
  int found = -1;
  for (int code = 0; code <= libevdev_event_type_get_max(type); ++code) {
    const char* name = libevdev_event_code_get_name(type, code);
    if (name == nullptr || !std::string_view(name).starts_with(start)) continue;
    if (found >= 0) return std::nullopt;
    found = code;
  }
  return found_by_libevdev(found);
}

}  // namespace

std::optional<std::uint16_t> getevent_type(std::string_view word) {
  if (!word.starts_with("EV_")) return padded_hexadecimal<std::uint16_t>(word);
  return found_by_libevdev(libevdev_event_type_from_name_n(word.data(), word.size()));
}

std::optional<std::uint16_t> getevent_code(std::uint16_t type, std::string_view word) {
  if (word.find('_') == std::string_view::npos) return padded_hexadecimal<std::uint16_t>(word);
  for (const auto& [name, code] : kGeteventKeys) {
    if (type == EV_KEY && name == word) return code;
  }
  const int code = libevdev_event_code_from_name_n(type, word.data(), word.size());
  return code < 0 && word.size() == kLongestName ? code_of_cut_name(type, word)
                                                 : found_by_libevdev(code);
}

std::optional<std::int32_t> getevent_value(std::string_view word) {
  for (const auto& [name, value] : kGeteventValues) {
    if (name == word) return value;
  }
  const auto bits = padded_hexadecimal<std::uint32_t>(word);
  return bits ? std::optional(static_cast<std::int32_t>(*bits)) : std::nullopt;
}

}  // namespace retap
