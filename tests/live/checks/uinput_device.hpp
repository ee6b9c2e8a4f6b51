#pragma once

#include <libevdev/libevdev-uinput.h>

#include <optional>
#include <string>
#include <vector>

#include "base/handle.hpp"
#include "live/rigs/mock_input.hpp"

namespace retap::test {

/// A device in the real kernel, plugged in for as long as it lives.
class UinputDevice {
 public:
  explicit UinputDevice(const EvdevDescription& description, bool with_force = false);
  UinputDevice(const UinputDevice&) = delete;
  UinputDevice& operator=(const UinputDevice&) = delete;
  ~UinputDevice();

  /// Sends one report, and returns its events as the kernel gave them to a reader of our own.
  std::vector<input_event> send(const std::vector<InputChange>& changes);

  /// Answers the requests of a program that uses force feedback. Returns an effect once it plays.
  std::optional<ff_effect> serve_effects();

 private:
  Handle<libevdev_uinput, libevdev_uinput_destroy> device_;
  int witness_ = -1;
  ff_effect uploaded_{};
};

}  // namespace retap::test
