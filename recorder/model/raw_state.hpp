#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/record.hpp"

namespace retap::inline take {

/// The devices' raw values at one moment of a take, as each chunk stores them for its start.
struct RawState {
  std::map<std::uint32_t, std::int32_t> values;  ///< of the channels that are off their centre
  std::set<std::uint32_t> plugged;
  bool blurred = false;
};

/// Follows a take's records, and knows the raw state after them.
class RawStateTracker {
 public:
  void apply(const TakeHeader& header, const Record& record) {
    if (record.kind == RecordKind::value && record.index < values_.size()) {
      values_[record.index] = record.value;
    } else {
      apply_rare(header, record);
    }
  }

  RawState state(const TakeHeader& header);

  /// Appends and applies the records that lead to `goal`.
  void move_to(const TakeHeader& header, const RawState& goal, Micros time,
               std::vector<Record>& records);

 private:
  enum class Presence : std::uint8_t { not_yet_plugged, plugged, unplugged };

  void add_new_channels(const TakeHeader& header);
  void apply_rare(const TakeHeader& header, const Record& record);
  void reset(const TakeHeader& header, std::uint32_t device, std::int32_t Channel::*to);

  std::vector<std::int32_t> values_;
  std::vector<Presence> devices_;
  bool blurred_ = false;
};

}  // namespace retap::inline take
