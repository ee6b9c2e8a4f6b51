#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "retap/control.hpp"
#include "retap/fixed.hpp"

namespace retap::preload::runtime {

/// What is left out is 0.
using ControlValues = std::map<Control, Fixed>;

/// What the take says of a device. All of it is empty for one of a script's.
struct DeviceDescription {
  std::string name;
  std::uint16_t bus = 0;
  std::uint16_t vendor = 0;
  std::uint16_t product = 0;
  std::uint16_t version = 0;
  std::string profile;
  ControlValues rests;
  /// Of a pointer or a mouse: its samples only repeat what a touch screen's fingers do.
  bool is_screen = false;
};

struct JoystickState {
  std::vector<std::int16_t> axes;
  std::vector<std::uint8_t> buttons;
  std::vector<std::uint8_t> hats;  ///< 1 is up, 2 right, 4 down and 8 left
};

/// How a pad or a joystick shows to the game.
struct JoystickModel {
  using Guid = std::array<std::uint8_t, 16>;

  /// An entry of a mapping, such as `-leftx:h0.8`.
  struct Binding {
    Control control = Control::none;
    int control_half = 0;  ///< -1 for `-leftx`, 1 for `+leftx`, else 0
    char source = 'b';     ///< `a`, `b` or `h`
    int source_half = 0;
    bool is_flipped = false;
    std::size_t number = 0;
    std::uint8_t hat_mask = 0;
  };

  JoystickModel(DeviceKind kind, DeviceDescription described);

  /// Its numbered axes, buttons and hats, when its controls have these values.
  [[nodiscard]] JoystickState state_at(const ControlValues& values) const;
  /// For the API's virtual joystick, with a vendor only if it has a product too.
  [[nodiscard]] std::uint16_t virtual_vendor() const;
  [[nodiscard]] std::uint16_t virtual_product() const;
  /// As text: what the API makes for that virtual joystick, without its checksum.
  [[nodiscard]] std::string virtual_guid() const;

  DeviceDescription description;  ///< with a name
  bool is_pad = false;
  bool is_anonymous = false;    ///< as a script's is; it shows as the virtual joystick that it is
  bool has_own_layout = false;  ///< else it is a pad that is laid out as an Xbox pad
  int type = 0;                 ///< an `SDL_JoystickType`
  Guid guid{};
  std::size_t axes = kJoyAxes;
  std::size_t buttons = kJoyButtons;
  std::size_t hats = kJoyHats;
  std::size_t fingers = 0;
  std::array<int, 2> sensor_rates{};  ///< by `SensorKind`
  bool has_rumble = true;
  bool has_light = true;
  bool is_wired = true;
  std::string mapping;  ///< of a pad: a line of `gamecontrollerdb.txt`, after its GUID
  std::vector<Binding> bindings;
};

std::string guid_text(const JoystickModel::Guid& guid);

}  // namespace retap::preload::runtime
