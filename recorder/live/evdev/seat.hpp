#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "evdev/translator.hpp"
#include "live/evdev/node.hpp"

namespace retap {

/// A node's place in a take, which it keeps while it is unplugged. A pad's motion sensors have a
/// seat of their own, on the pad's device.
class EvdevSeat {
 public:
  /// Adds the node to `header`, as a device or to `join` one. Throws `Error` if there is no room.
  EvdevSeat(TakeHeader& header, std::unique_ptr<EvdevNode> node,
            std::set<std::uint16_t> hidden_keys, std::optional<std::uint16_t> join, bool at_start);

  [[nodiscard]] std::uint16_t device() const { return translator_.device(); }
  [[nodiscard]] bool joined() const { return joined_; }
  /// Null while it is unplugged.
  [[nodiscard]] const EvdevNode* node() const { return node_.get(); }
  [[nodiscard]] bool waits_for(const EvdevNode& node) const;

  void welcome_back(std::unique_ptr<EvdevNode> node);

  /// All that happened since the last call, in order.
  std::vector<NodeEvent> collect();

  /// Call it for each event that `collect` gave, in their order.
  void translate(TakeHeader& header, const NodeEvent& event, Micros time,
                 std::vector<Record>& records);

  /// Appends where its axes stand and which keys are down.
  void restate(Micros time, std::vector<Record>& records) const;

 private:
  void add(NodeEvent event);

  std::unique_ptr<EvdevNode> node_;
  std::string identity_;
  std::set<std::uint16_t> hidden_keys_;
  bool joined_;
  EvdevTranslator translator_;
  std::vector<NodeEvent> events_;
  Micros last_event_{};
  std::map<std::uint32_t, std::int32_t> levels_;  ///< by channel
};

}  // namespace retap
