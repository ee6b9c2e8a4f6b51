#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "evdev/codes.hpp"

namespace retap::inline recorder {

/// A finger that is down.
struct Contact {
  std::int64_t id = 0;  ///< the same for as long as it stays down
  std::array<std::optional<std::int32_t>, 2> place{};
};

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
  /// Whether `BTN_TOUCH` is down.
  [[nodiscard]] bool says_touch() const { return says_touch_.value_or(false); }
  /// At the end of a report.
  [[nodiscard]] std::vector<Contact> contacts() const;

 private:
  /// What a report, or an entry in its list, has said so far of one finger.
  struct Finger {
    bool placed = false;
    bool pressing = false;
    bool sized = false;
    bool lifted = false;
    std::optional<std::int32_t> id;
    decltype(Contact::place) place{};
  };

  void set_place(int axis, std::int32_t value);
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
  std::optional<bool> says_touch_;  ///< empty until it sends `BTN_TOUCH`
  int listed_ = 0;                  ///< fingers in this report
  std::vector<Contact> listing_;    ///< those of them that are down
  std::vector<Contact> list_;       ///< of the last whole report
  std::map<std::int32_t, Contact> slots_;
  Finger finger_;
};

}  // namespace retap::inline recorder
