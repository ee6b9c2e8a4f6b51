#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "evdev/codes.hpp"

namespace retap::inline recorder {

/// Follows the fingers on a screen or a touchpad. The kernel has two ways to report several:
/// protocol B gives each a slot and says when its tracking id comes and goes, and protocol A lists
/// them all in each report. A screen for one finger may only have a pressure or a size.
class TouchTracker {
 public:
  explicit TouchTracker(std::int32_t slot = 0) : slot_(slot) {}

  void add_event(EvdevCode code, std::int32_t value);

  /// Whether any finger is down.
  [[nodiscard]] bool touching() const { return !down_.empty(); }
  /// Whether the events are now of another finger than the one that began the touch.
  [[nodiscard]] bool is_later_finger() const { return slot_ != first_slot_ || listed_ > 0; }

 private:
  /// What a report, or an entry in its list, has said so far of one finger.
  struct Finger {
    bool placed = false;
    bool pressing = false;
    bool sized = false;
    bool lifted = false;
  };

  void end_report(std::uint16_t code);
  void set_down(std::int32_t slot, bool down);

  std::set<std::int32_t> down_;  ///< slots
  std::int32_t slot_;
  std::int32_t first_slot_ = 0;
  bool slot_was_named_ = false;
  std::optional<std::int32_t> assumed_slot_;  ///< of a finger that came before that
  bool many_ = false;                         ///< it speaks either protocol
  bool lists_ = false;                        ///< it speaks protocol A
  bool has_ids_ = false;
  int listed_ = 0;  ///< fingers in this report
  bool any_listed_down_ = false;
  Finger finger_;
};

}  // namespace retap::inline recorder
