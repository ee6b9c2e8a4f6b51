#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "evdev/layout.hpp"
#include "model/record.hpp"

namespace retap {

/// A channel's `code` is the kernel's, in its low 16 bits. These keep it unique within a device.
inline constexpr std::uint32_t kJoinedSensorCode = 1 << 16;
inline constexpr std::uint32_t kLaterFingerCode = 1 << 17;

/// The pad in `header` that this device is the motion sensors of, going by their ids.
std::optional<std::uint16_t> find_pad_of_sensors(const TakeHeader& header,
                                                 const EvdevDescription& sensors);

/// Turns one evdev node's events into records. Every call must be given the same header.
class EvdevTranslator {
 public:
  /// Adds the device to `header` with the lowest free number of its kind, unless it is to `join`
  /// one that is there. Absolute axes and held keys get their channels now, the rest when they are
  /// first used. Throws `Error` if there are too many devices of its kind.
  EvdevTranslator(TakeHeader& header, const EvdevDescription& description,
                  std::optional<std::uint16_t> join = std::nullopt);

  /// An index into `TakeHeader::devices`.
  [[nodiscard]] std::uint16_t device() const { return device_; }

  /// A value, a repeat, or a gap for `SYN_DROPPED`. Empty for all that is no input: `SYN_REPORT`,
  /// `EV_MSC`, `EV_LED`…
  std::optional<Record> translate(TakeHeader& header, Micros time, EvdevCode code,
                                  std::int32_t value);

 private:
  static std::uint32_t key_of(EvdevCode code) { return std::uint32_t{code.type} << 24 | code.code; }

  [[nodiscard]] Channel describe(EvdevCode code, const EvdevAxis& axis) const;
  void add_axis(TakeHeader& header, std::uint16_t code, const EvdevAxis& axis);
  std::uint32_t add_channel(TakeHeader& header, std::uint32_t key, Channel channel);
  std::uint32_t channel_of(TakeHeader& header, EvdevCode code, std::int32_t value);
  std::uint32_t later_finger_channel(TakeHeader& header, EvdevCode code, std::uint32_t first);
  std::optional<Record> synchronise(Micros time, std::uint16_t code);

  EvdevLayout layout_;
  std::uint16_t device_ = 0;
  bool joined_ = false;
  std::unordered_map<std::uint32_t, std::uint32_t> channels_;
  /// The same for the axes, which have nearly all of the events.
  std::array<std::optional<std::uint32_t>, 64> axis_channels_{};
  std::int32_t slot_ = 0;      ///< multi-touch protocol B names each finger's slot
  bool later_finger_ = false;  ///< protocol A lists the fingers one after another
};

}  // namespace retap
