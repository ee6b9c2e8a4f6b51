#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "live/evdev/privacy.hpp"
#include "live/evdev/seat.hpp"

namespace retap {

/// Finds the nodes that may be recorded, now and as they are plugged in, and gives each its seat.
class Seating {
 public:
  /// Throws `Error` if a device that was named cannot be read, or none at all for want of
  /// permission.
  Seating(const EvdevSourceOptions& options, TakeHeader& header);

  /// Seats are never moved or removed.
  [[nodiscard]] std::deque<EvdevSeat>& seats() { return seats_; }

  Nodes look_for_nodes();
  /// Collect from the seats between looking and this: a device must have left before it returns.
  void admit(Nodes nodes, bool at_start = false);

 private:
  [[nodiscard]] std::optional<std::uint16_t> pad_of(const EvdevNode& sensors) const;
  void admit_node(std::unique_ptr<EvdevNode> node, bool at_start);

  TakeHeader* header_;
  Tell tell_;
  NodeFinder finder_;
  std::optional<Privacy> privacy_;
  std::deque<EvdevSeat> seats_;
  std::set<std::string> sensors_without_pad_;  ///< paths
  Micros next_look_{};
};

}  // namespace retap
