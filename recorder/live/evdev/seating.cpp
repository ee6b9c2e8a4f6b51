#include "live/evdev/seating.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/quoting.hpp"
#include "base/system.hpp"
#include "retap/error.hpp"

namespace retap {

Seating::Seating(const EvdevSourceOptions& options, TakeHeader& header)
    : header_(&header), tell_(options.tell) {
  Nodes present = finder_.open_new();
  const std::string denied = finder_.explain_denied();
  privacy_.emplace(options, present, denied);
  admit(std::move(present), true);
  if (denied.empty() || !options.devices.empty()) return;
  if (seats_.empty()) throw Error(denied);
  tell_(denied);
}

Nodes Seating::look_for_nodes() {
  constexpr std::chrono::milliseconds kLookEvery{20};
  // A new node is root's alone until udev has seen to it.
  constexpr std::chrono::seconds kTimeForUdev{2};
  if (monotonic_now() < next_look_) return {};
  next_look_ = monotonic_now() + kLookEvery;
  Nodes nodes = finder_.open_new();
  if (const std::string denied = finder_.explain_denied(kTimeForUdev); !denied.empty()) {
    tell_(denied);
  }
  return nodes;
}

void Seating::admit(Nodes nodes, bool at_start) {
  // Before anything slow, such as SDL's database or closing a node.
  for (const auto& node : nodes) node->start_reading();
  for (auto& node : nodes) {
    const std::string name = node->description().name;
    try {
      admit_node(std::move(node), at_start);
    } catch (const Error& no_room) {
      tell_(fmt::format("{} is not recorded: {}", quote(name), no_room.cause()));
    }
  }
}

std::optional<std::uint16_t> Seating::pad_of(const EvdevNode& sensors) const {
  for (const EvdevSeat& pad : seats_) {
    const auto has_its_sensors = [&pad](const EvdevSeat& seat) {
      return seat.joined() && seat.device() == pad.device() && seat.node() != nullptr;
    };
    if (header_->devices[pad.device()].id.kind == DeviceKind::pad && pad.node() != nullptr &&
        pad.node()->is_sibling(sensors) && std::ranges::none_of(seats_, has_its_sensors)) {
      return pad.device();
    }
  }
  return std::nullopt;
}

void Seating::admit_node(std::unique_ptr<EvdevNode> node, bool at_start) {
  const auto reads_it = [&node](const EvdevSeat& seat) {
    return seat.node() != nullptr && seat.node()->path() == node->path();
  };
  if (std::ranges::any_of(seats_, reads_it)) return;  // only its permissions changed

  const bool sensors = are_motion_sensors(node->description());
  const std::optional<std::uint16_t> pad = sensors ? pad_of(*node) : std::nullopt;
  const auto old_seat = std::ranges::find_if(seats_, [&](const EvdevSeat& seat) {
    return seat.waits_for(*node) && (seat.joined() ? seat.device() == pad : !pad);
  });
  if (old_seat != seats_.end()) {
    old_seat->welcome_back(std::move(node));
  } else if (pad || privacy_->allows(*node)) {
    std::set<std::uint16_t> hidden_keys = privacy_->keys_to_hide(*node);
    seats_.emplace_back(*header_, std::move(node), std::move(hidden_keys), pad, at_start);
  } else {
    if (sensors) sensors_without_pad_.insert(node->path());
    return;
  }
  // They may have come just before their pad.
  for (const std::string& path : std::exchange(sensors_without_pad_, {})) finder_.forget(path);
}

}  // namespace retap
