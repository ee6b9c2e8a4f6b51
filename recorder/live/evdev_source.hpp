#pragma once

#include <optional>
#include <set>
#include <string>

#include "live/live_source.hpp"
#include "retap/bindings.hpp"

namespace retap::inline recorder {

struct EvdevSourceOptions {
  /// Names or paths of the only devices to record. If there are none: every pad, joystick and
  /// mouse. evdev sees what is typed in any window, so nothing else is recorded unless named.
  std::vector<std::string> devices{};
  /// The only keys that are kept from a keyboard.
  std::optional<std::set<Control>> keys{};
  /// A game in this process may open an SDL2 window, whose focus and closing are read.
  bool game_window = false;
  Warn warn = [](const std::string&) {};
};

/// Linux's event devices, with the kernel's time stamps. It sends no outputs. Throws `Error`.
std::unique_ptr<LiveSource> open_evdev_source(const EvdevSourceOptions& options);

std::vector<ListedDevice> list_evdev_devices(const Warn& warn);

/// Reads `w,a,s,d` or `key.w key.space`. Throws `Error` for a name that is no key.
std::set<Control> keys_in_list(const std::string& list);

/// Every key that a binding reads.
std::set<Control> keys_in_bindings(const Bindings& bindings);

}  // namespace retap::inline recorder
