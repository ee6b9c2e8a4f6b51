#pragma once

#include <SDL.h>

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "base/handle.hpp"
#include "live/device_table.hpp"

namespace retap::inline recorder {

/// An open joystick. It is a `pad` if SDL knows its layout, and a `joy` if not.
class SdlController {
 public:
  /// Null, once the user is told, if the device at SDL's `index` cannot be recorded.
  static std::unique_ptr<SdlController> open(int index, bool at_start, DeviceTable& table,
                                             const Warn& warn);

  using Joystick = Handle<SDL_Joystick, SDL_JoystickClose>;
  using Pad = Handle<SDL_GameController, SDL_GameControllerClose>;
  SdlController(Joystick joystick, Pad pad, std::uint16_t device, DeviceTable& table);

  /// Its index in the take's header.
  [[nodiscard]] std::uint16_t device() const { return device_; }
  [[nodiscard]] std::string path() const;

  void handle(const SDL_Event& event, Micros time, std::vector<Record>& records);

  /// Appends what SDL learnt without sending an event: the battery on opening, and where an axis
  /// rests, which some drivers know only from the device's first report.
  void catch_up(Micros time, std::vector<Record>& records);

  /// False if the device cannot do this.
  bool send(const Output& output);

 private:
  void open_pad();
  void open_unmapped();
  void open_joy();
  void open_hat(int hat, Control first);
  [[nodiscard]] Sint16 read_axis(int axis) const;
  void report_sensor(const SDL_ControllerSensorEvent& event, Micros time,
                     std::vector<Record>& records);
  void report_finger(const SDL_ControllerTouchpadEvent& event, Micros time,
                     std::vector<Record>& records);
  void report_battery(SDL_JoystickPowerLevel level, Micros time, std::vector<Record>& records);
  bool apply_force(Fixed force, Uint32 milliseconds);

  Joystick joystick_;
  Pad pad_;
  Handle<SDL_Haptic, SDL_HapticClose> haptic_;  ///< closed before the joystick
  int effect_ = -1;
  std::uint16_t device_;
  DeviceTable* table_;
  /// Channels, by SDL's numbers.
  std::vector<std::uint32_t> buttons_;
  std::vector<std::uint32_t> axes_;
  std::map<int, std::array<std::uint32_t, 2>>
      hats_;  ///< of a pad, those that its mapping leaves out
  /// Of a pad: the buttons that SDL's mapping has no name for, by the device's own numbers.
  std::map<int, Control> unmapped_;
  /// The guide button by the device's own number. Under its standard one, SDL holds it for 250 ms.
  std::optional<int> own_guide_;
  SDL_JoystickPowerLevel power_ = SDL_JOYSTICK_POWER_UNKNOWN;
};

}  // namespace retap::inline recorder
