#pragma once

#include <array>
#include <optional>
#include <vector>

#include "devices/devices.hpp"
#include "gestures/buttons.hpp"

// The directions of a d-pad and of a wheel, which are read as buttons.
namespace retap {

/// Where one of a player's d-pads points.
struct Direction {
  std::optional<Sector> sector;
  DeviceId device;                ///< that holds it
  EventId press = EventId::none;  ///< none if it was latched, or no binding names the sector
};

/// One player's d-pads. Each points in at most one direction at a time:
///
///   dpdown   __/‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾\________
///   dpright  ________/‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾\_
///              down   down_right   right
class Dpads {
 public:
  explicit Dpads(const Layout& layout) { extend(layout); }
  void extend(const Layout& layout) { states_.resize(layout.dpads.size()); }

  /// Notes the order of opposite buttons.
  void on_press(const ControlRef& control, const Layout& layout);

  /// What the buttons that are down now give. Its `press` is none.
  [[nodiscard]] Direction read(std::size_t dpad, const PlayerDevices& devices,
                               const Layout& layout) const;
  /// The direction that the player's buttons last followed.
  Direction& current(std::size_t dpad) { return states_[dpad].current; }

 private:
  struct State {
    Direction current;
    Heading last{1, 1};  ///< on each axis, the way of the latest press
  };

  std::vector<State> states_;  ///< by d-pad
};

/// Adds up a wheel's movement into whole notches, since a smooth wheel reports fractions.
class NotchCounter {
 public:
  /// Bounds the work for one sample.
  static constexpr int kMostAtOnce = 1000;

  /// The notches that this movement completes, with its sign. Turning back starts a new notch.
  int add(Fixed movement);

 private:
  std::int64_t part_ = 0;  ///< in millionths
};

}  // namespace retap
