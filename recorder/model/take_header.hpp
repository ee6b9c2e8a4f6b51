#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "retap/control.hpp"
#include "retap/error.hpp"
#include "retap/game.hpp"
#include "retap/time.hpp"

namespace retap::inline take {

struct Device {
  DeviceId id;  ///< unique within a take
  std::string name;
  std::uint16_t bus = 0;
  std::uint16_t vendor = 0;
  std::uint16_t product = 0;
  std::uint16_t version = 0;
  bool there_from_start = true;  ///< if not, it comes with a `plug` record
  /// Of a pad or joystick: how SDL shows it, as docs/sdl-input.md says. Empty if that is unknown.
  std::string profile{};

  friend bool operator==(const Device&, const Device&) = default;
};

/// `045e:028e`, as bindings pin a device.
inline std::string vendor_and_product(const Device& device) {
  std::array<char, 10> text{};
  std::snprintf(text.data(), text.size(), "%04x:%04x", device.vendor, device.product);
  return text.data();
}

/// As the source counts it: a hat is `absolute`, though it reads as buttons.
enum class ChannelType : std::uint8_t { button, absolute, relative };
inline constexpr std::array<std::string_view, 3> kChannelTypeNames{"button", "absolute",
                                                                   "relative"};

constexpr std::string_view name_of(ChannelType type) {
  return kChannelTypeNames[static_cast<std::size_t>(type)];
}

/// One of a device's own codes, and the control that it reads as.
struct Channel {
  std::uint16_t device = 0;  ///< an index into `TakeHeader::devices`
  ChannelType type = ChannelType::button;
  std::uint32_t code = 0;  ///< the source's own
  std::string label;       ///< the source's name for the code, such as `ABS_HAT0Y`
  /// `none` keeps the samples in the take and out of the core. It may belong to another kind of
  /// device than the channel's: a keyboard can have mouse buttons.
  Control control = Control::none;
  /// For an axis that reads as two buttons: the one below `centre`. `control` is the one above.
  Control negative = Control::none;
  /// `min`, `centre` and `max` read as -1, 0 and 1. A trigger has `centre == min`. Where
  /// `per_unit` is not 0 (sensors, relative axes), that many counts from `centre` read as 1
  /// instead.
  std::int32_t min = 0;
  std::int32_t centre = 0;
  std::int32_t max = 1;
  std::int32_t per_unit = 0;
  bool inverted = false;  ///< the source's positive is our negative, as a stick's y mostly is
  std::int32_t rest = 0;  ///< the raw value when the device was opened, which holds until a sample

  friend bool operator==(const Channel&, const Channel&) = default;
};

/// What a take keeps of the game that was played.
struct PlayInfo {
  std::string game;  ///< for people to read: it never chooses a program
  std::string build;
  std::string bindings;  ///< TOML
  Settings settings;
  std::uint64_t seed = 0;
  std::int64_t date = 0;
  /// Of a play that has lost its start: the time of the checkpoint that it begins at. Else 0.
  Micros start{};
  std::int64_t frames_lost = 0;  ///< before the first frame mark

  friend bool operator==(const PlayInfo&, const PlayInfo&) = default;
};

/// While a take is read or recorded, devices and channels are only ever appended.
struct TakeHeader {
  std::string source;  ///< `sdl`, `evdev`, `evemu`, `text`, `synthetic`…
  Micros clock_resolution{1};
  std::vector<Device> devices;
  std::vector<Channel> channels;
  std::optional<PlayInfo> play;

  friend bool operator==(const TakeHeader&, const TakeHeader&) = default;
};

inline constexpr std::size_t kMaxChannels = 65'536;

/// Each throws `Error`, with no place, for what no take may hold.
void validate(const TakeHeader& header);
void validate(const TakeHeader& header, const Channel& channel);

bool lists_device(const TakeHeader& header, DeviceId id);
/// The index of the device that has this one's id.
std::uint16_t find_or_add_device(TakeHeader& header, const Device& device);
/// Throws `Error`, at `place`, if there is none.
DeviceId lowest_free_id(const TakeHeader& header, DeviceKind kind, const Place& place = {});

}  // namespace retap::inline take
