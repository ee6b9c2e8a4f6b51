#pragma once

#include <SDL.h>

#include <map>
#include <memory>
#include <vector>

#include "base/handle.hpp"
#include "live/sdl/feedback.hpp"
#include "live/sdl/roster.hpp"

namespace retap {

/// An open joystick. It is a `pad` if SDL knows its layout, and a `joy` if not.
class SdlController {
 public:
  /// Null, once the user is told, if the device at SDL's `index` cannot be recorded.
  static std::unique_ptr<SdlController> open(int index, bool at_start, Roster& roster,
                                             const Tell& tell);

  using Joystick = Handle<SDL_Joystick, SDL_JoystickClose>;
  using Pad = Handle<SDL_GameController, SDL_GameControllerClose>;
  SdlController(Joystick joystick, Pad pad, std::uint16_t device, Roster& roster);

  /// Its index in the take's header.
  [[nodiscard]] std::uint16_t device() const { return device_; }
  [[nodiscard]] std::string path() const;

  void handle(const SDL_Event& event, Micros time, std::vector<Record>& records);

  /// Appends what SDL learnt without sending an event: the battery on opening, and where an axis
  /// rests, which some drivers know only from the device's first report.
  void catch_up(Micros time, std::vector<Record>& records);

  bool send(const Output& output) { return feedback_.send(output); }

 private:
  void open_pad();
  void find_unmapped_buttons();
  void open_joy();
  [[nodiscard]] Sint16 read_axis(int axis) const;
  void sense(const SDL_ControllerSensorEvent& event, Micros time, std::vector<Record>& records);
  void charge(SDL_JoystickPowerLevel level, Micros time, std::vector<Record>& records);

  Joystick joystick_;
  Pad pad_;
  SdlFeedback feedback_;
  std::uint16_t device_;
  Roster* roster_;
  /// Channels, by SDL's numbers. A hat has two.
  std::vector<std::uint32_t> buttons_;
  std::vector<std::uint32_t> axes_;
  std::vector<std::uint32_t> hats_;
  /// Of a pad: the buttons that SDL's mapping has no name for, by the device's own numbers.
  std::map<int, Control> unmapped_;
  /// The guide button by the device's own number. Under its standard one, SDL holds it for 250 ms.
  std::optional<int> own_guide_;
  SDL_JoystickPowerLevel power_ = SDL_JOYSTICK_POWER_UNKNOWN;
};

}  // namespace retap
