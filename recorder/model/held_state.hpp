#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/record.hpp"

namespace retap {

/// What holds at one moment of a take.
struct Held {
  std::map<std::uint32_t, std::int32_t> values;  ///< of the channels that are off their centre
  std::set<std::uint32_t> plugged;
  bool blurred = false;

  friend bool operator==(const Held&, const Held&) = default;
};

/// Whether a pad or joy that joins those that are `there` may get a player's slot other than that
/// of its number. A cut after that must repeat every plug and unplug, to give it the same slot.
bool comes_out_of_turn(DeviceId device, std::span<const DeviceId> there);

/// Follows a take's records, and knows what holds after them.
class HeldTracker {
 public:
  void apply(const TakeHeader& header, const Record& record) {
    if (record.kind == RecordKind::value && record.index < values_.size()) {
      values_[record.index] = record.value;
    } else {
      apply_rare(header, record);
    }
  }

  std::int32_t value(const TakeHeader& header, std::uint32_t channel);
  Held held(const TakeHeader& header);

  /// Appends and applies the records that lead to `goal`.
  void move_to(const TakeHeader& header, const Held& goal, Micros time,
               std::vector<Record>& records);

 private:
  enum class Presence : std::uint8_t { awaited, plugged, unplugged };

  void add_new_channels(const TakeHeader& header);
  void apply_rare(const TakeHeader& header, const Record& record);
  void reset(const TakeHeader& header, std::uint32_t device, std::int32_t Channel::*to);

  std::vector<std::int32_t> values_;
  std::vector<Presence> devices_;
  bool blurred_ = false;
};

}  // namespace retap
