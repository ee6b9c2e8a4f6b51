#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "evdev/fingers.hpp"
#include "evdev/layout.hpp"
#include "evdev/touches.hpp"
#include "model/record.hpp"

namespace retap::inline recorder {

/// A channel's `code` is the kernel's, in its low 16 bits. These keep it unique within a device.
inline constexpr std::uint32_t kJoinedSensorCode = 1 << 16;
inline constexpr std::uint32_t kLaterFingerCode = 1 << 17;
inline constexpr std::uint32_t kExtraMappingCode = 1 << 18;  ///< times the mapping's number

/// The pad in `header` that this device is the motion sensors of, going by their ids.
std::optional<std::uint16_t> find_pad_of_sensors(const TakeHeader& header,
                                                 const EvdevDescription& sensors);

/// Turns one evdev node's events into records. Every call must be given the same header.
///
/// Most codes have one channel, and an event is one record on it. There are two exceptions:
/// - A mapping may put two controls on one axis, or one control on two codes. Their channels are
///   "shared": each keeps its level, so that only what changed is recorded.
/// - Of several fingers, only the first moves the pointer and clicks. Each also has channels of its
///   own, which get their records as a report ends.
class EvdevTranslator {
 public:
  /// Adds the device to `header` with the lowest free number of its kind, unless it is to `join`
  /// one that is there. Absolute axes and held keys get their channels now, the rest when they are
  /// first used. Throws `Error` if there are too many devices of its kind.
  EvdevTranslator(TakeHeader& header, const EvdevDescription& description,
                  std::optional<std::uint16_t> join = std::nullopt);

  /// An index into `TakeHeader::devices`.
  [[nodiscard]] std::uint16_t device() const { return device_; }

  /// Appends a value, a repeat, or a gap for `SYN_DROPPED`; and a second value where one event
  /// works two controls. `SYN_REPORT`, `EV_MSC` and `EV_LED` mostly give nothing. A touch's place
  /// is put before its click, if that is still in `records`.
  void translate(TakeHeader& header, Micros time, EvdevCode code, std::int32_t value,
                 std::vector<Record>& records);

  /// Appends `state` records for a value that was read from the device, not reported by it.
  void restate(TakeHeader& header, Micros time, EvdevCode code, std::int32_t value,
               std::vector<Record>& records);

  /// After a gap or an unplug, no finger and no button is down.
  void release_all();

 private:
  /// A channel that shares its code or its axis with another, or that rests outside its range.
  struct SharedChannel {
    EvdevCode code;
    std::uint32_t index;
    bool rests_outside;
    std::int32_t level;

    [[nodiscard]] std::int32_t level_at(const Channel& channel, std::int32_t value) const;
  };

  static std::uint32_t key_of(EvdevCode code) { return std::uint32_t{code.type} << 24 | code.code; }

  [[nodiscard]] CodeMapping mapping_of(EvdevCode code) const;
  [[nodiscard]] Channel describe(EvdevCode code, const CodeMapping& mapping,
                                 const EvdevAxis& axis) const;
  void add_axis(TakeHeader& header, std::uint16_t code, const EvdevAxis& axis);
  void find_shared_channels(TakeHeader& header, const EvdevDescription& description);
  std::uint32_t add_channel(TakeHeader& header, std::uint32_t key, Channel channel);
  std::uint32_t channel_of(TakeHeader& header, EvdevCode code, std::int32_t value);
  std::uint32_t finger_channel(TakeHeader& header, EvdevCode code, std::uint32_t own);
  std::uint32_t contact_channel(TakeHeader& header);
  Record record_of(TakeHeader& header, Micros time, EvdevCode code, std::int32_t value);
  bool translate_shared(const TakeHeader& header, Micros time, EvdevCode code, std::int32_t value,
                        std::vector<Record>& records);
  void translate_touch(TakeHeader& header, Micros time, EvdevCode code, std::int32_t value,
                       std::vector<Record>& records);
  void add_touch_record(const TakeHeader& header, Record record, std::vector<Record>& records);

  EvdevLayout layout_;
  std::uint16_t device_ = 0;
  bool joined_ = false;
  std::unordered_map<std::uint32_t, std::uint32_t> channels_;
  /// The same for the axes, which have nearly all of the events.
  std::array<std::optional<std::uint32_t>, 64> axis_channels_{};
  std::vector<SharedChannel> shared_;
  TouchTracker touches_;
  std::optional<FingerChannels> fingers_;
  bool contact_is_down_ = false;  ///< on `contact_channel`
  std::optional<Record> click_;   ///< of the report in hand
};

}  // namespace retap::inline recorder
