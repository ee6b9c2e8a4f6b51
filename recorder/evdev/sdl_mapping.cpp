#include <SDL.h>
#include <linux/input.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "evdev/layout.hpp"
#include "model/scale.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

SDL_JoystickGUID guid_of(const EvdevDescription& device) {
  const std::uint16_t name_crc = SDL_crc16(0, device.name.data(), device.name.size());
  const std::array<std::uint16_t, 8> fields{device.bus,     name_crc, device.vendor,  0,
                                            device.product, 0,        device.version, 0};
  SDL_JoystickGUID guid{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    guid.data[2 * i] = static_cast<Uint8>(fields[i]);
    guid.data[2 * i + 1] = static_cast<Uint8>(fields[i] >> 8);
  }
  return guid;
}

Control control_in_mapping(const std::string& name) {
  if (const int button = SDL_GameControllerGetButtonFromString(name.c_str());
      button >= 0 && button <= SDL_CONTROLLER_BUTTON_TOUCHPAD) {
    return nth(Control::pad_a, button);
  }
  const int axis = SDL_GameControllerGetAxisFromString(name.c_str());
  return axis >= 0 ? nth(Control::pad_leftx, axis) : Control::none;
}

std::optional<std::uint16_t> numbered(const std::vector<std::uint16_t>& codes,
                                      std::string_view number) {
  const std::int64_t index = parse_integer(number).value_or(-1);
  return index >= 0 && index < std::ssize(codes) ? std::optional(codes[index]) : std::nullopt;
}

/// `half` is -1 for `-a2`, 1 for `+a2` and 0 for the whole axis; `flipped` stands for `a2~`.
void map_axis(Control control, int half, bool flipped, CodeReading& reading) {
  using Span = CodeReading::Span;
  const bool trigger = is_trigger(control);
  const bool downwards = (half < 0) != flipped;
  if (control >= Control::pad_leftx && !trigger) {
    const bool y = control == Control::pad_lefty || control == Control::pad_righty;
    reading = {.control = control, .inverted = y != flipped};
  } else if (control_type(reading.control) == ControlType::absolute) {
    return;  // a channel that reads as an axis reads as nothing else
  } else if (!trigger) {
    (downwards ? reading.negative : reading.control) = control;
  } else if (half == 0) {
    reading = {control, Control::none, flipped ? Span::from_max : Span::from_min, flipped};
  } else {
    reading = {control, Control::none, downwards ? Span::lower_half : Span::upper_half, downwards};
  }
}

/// `source` is such as `b3`, `h0.4`, `a1`, `-a1` or `a1~`.
void map_source(Control control, std::string_view source, const JoystickNumbers& numbers,
                Readings& readings) {
  if (source.starts_with('b')) {
    if (const auto code = numbered(numbers.buttons, source.substr(1))) {
      readings[{EV_KEY, *code}] = {control};
    }
  } else if (source.starts_with('h') && source.size() == 4) {
    if (const auto x = numbered(numbers.hats, source.substr(1, 1))) {
      const int way = source.back() - '0';
      const bool vertical = way == SDL_HAT_UP || way == SDL_HAT_DOWN;
      CodeReading& reading =
          readings[{EV_ABS, static_cast<std::uint16_t>(*x + (vertical ? 1 : 0))}];
      (way == SDL_HAT_UP || way == SDL_HAT_LEFT ? reading.negative : reading.control) = control;
    }
  } else if (const std::size_t letter = source.find('a'); letter <= 1) {
    const int half = int{source.starts_with('+')} - int{source.starts_with('-')};
    const std::string_view number = source.substr(letter + 1);
    if (const auto code = numbered(numbers.axes, number.substr(0, number.find('~')))) {
      map_axis(control, half, source.ends_with('~'), readings[{EV_ABS, *code}]);
    }
  }
}

std::string ask_sdl(SDL_JoystickGUID guid) {
  // SDL loads its database only with the joystick subsystem, which would otherwise take over
  // Ctrl-C and talk to the pads on this machine.
  const bool running = SDL_WasInit(SDL_INIT_JOYSTICK) != 0;
  if (!running) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    SDL_InitSubSystem(SDL_INIT_JOYSTICK);
  }
  char* found = SDL_GameControllerMappingForGUID(guid);
  std::string mapping = found != nullptr ? found : "";
  SDL_free(found);
  if (!running) {
    SDL_QuitSubSystem(SDL_INIT_JOYSTICK);
    SDL_ResetHint(SDL_HINT_JOYSTICK_HIDAPI);
    SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
  }
  return mapping;
}

}  // namespace

std::string find_sdl_mapping(const EvdevDescription& device) {
  if (device.vendor == 0) return {};
  // Starting SDL takes milliseconds, and a test opens its log again for each rate and phase.
  static std::mutex mutex;
  static std::map<std::string, std::string> answers;
  const std::scoped_lock lock(mutex);
  const SDL_JoystickGUID guid = guid_of(device);
  const auto [answer, is_new] = answers.try_emplace({std::begin(guid.data), std::end(guid.data)});
  if (is_new) answer->second = ask_sdl(guid);
  return answer->second;
}

Readings mapped_pad_readings(const EvdevDescription& device, std::string_view sdl_mapping) {
  const JoystickNumbers numbers = joystick_numbers(device);
  Readings readings;
  while (!sdl_mapping.empty()) {
    const std::string_view entry = sdl_mapping.substr(0, sdl_mapping.find(','));
    sdl_mapping.remove_prefix(std::min(entry.size() + 1, sdl_mapping.size()));
    const std::size_t colon = entry.find(':');
    // Half a stick on a button, `+leftx:b3`, is more than a channel can say.
    if (colon == std::string_view::npos || entry.starts_with('+') || entry.starts_with('-')) {
      continue;
    }
    const Control control = control_in_mapping(std::string(entry.substr(0, colon)));
    if (control != Control::none) {
      map_source(control, entry.substr(colon + 1), numbers, readings);
    }
  }
  return readings;
}

}  // namespace retap
