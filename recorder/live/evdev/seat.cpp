#include "live/evdev/seat.hpp"

#include <algorithm>
#include <utility>

#include "evdev/kernel_codes.hpp"
#include "model/record.hpp"

namespace retap {
namespace {

/// A key that is held would get a channel, and so be named in the header.
EvdevDescription without_held(EvdevDescription device, const std::set<std::uint16_t>& keys) {
  for (const std::uint16_t key : keys) device.held.erase(key);
  return device;
}

}  // namespace

EvdevSeat::EvdevSeat(TakeHeader& header, std::unique_ptr<EvdevNode> node,
                     std::set<std::uint16_t> hidden_keys, std::optional<std::uint16_t> join,
                     bool at_start)
    : node_(std::move(node)),
      identity_(node_->identity()),
      hidden_keys_(std::move(hidden_keys)),
      joined_(join.has_value()),
      translator_(header, without_held(node_->description(), hidden_keys_), join) {
  // The header holds the first state, so it needs no records.
  std::vector<Record> unneeded;
  for (const NodeEvent& state : state_events(node_->description(), {})) {
    translate(header, state, {}, unneeded);
  }
  if (joined_ || at_start) return;
  header.devices[device()].there_from_start = false;
  add({node_->opened(), NodeEvent::Kind::plug});
}

bool EvdevSeat::waits_for(const EvdevNode& node) const {
  return !node_ && node.identity() == identity_;
}

void EvdevSeat::welcome_back(std::unique_ptr<EvdevNode> node) {
  node_ = std::move(node);
  add({node_->opened(), NodeEvent::Kind::plug});
  for (const NodeEvent& state : state_events(node_->description(), node_->opened())) add(state);
}

std::vector<NodeEvent> EvdevSeat::collect() {
  if (node_) {
    for (const NodeEvent& event : node_->collect()) {
      add(event);
      if (event.kind == NodeEvent::Kind::unplug) node_.reset();
    }
  }
  return std::exchange(events_, {});
}

void EvdevSeat::add(NodeEvent event) {
  event.time = last_event_ = std::max(event.time, last_event_);
  events_.push_back(event);
}

void EvdevSeat::translate(TakeHeader& header, const NodeEvent& event, Micros time,
                          std::vector<Record>& records) {
  using Kind = NodeEvent::Kind;
  if (event.kind == Kind::event || event.kind == Kind::state) {
    if (event.code.type == kEvKey && hidden_keys_.contains(event.code.code)) return;
    const std::size_t first = records.size();
    if (event.kind == Kind::event) {
      translator_.translate(header, time, event.code, event.value, records);
    } else {
      translator_.restate(header, time, event.code, event.value, records);
    }
    for (const Record& record : std::span(records).subspan(first)) {
      if (event.code.type != kEvRel && names_channel(record.kind))
        levels_[record.index] = record.value;
    }
    return;
  }
  levels_.clear();
  translator_.release_all();
  if (event.kind == Kind::gap) {
    records.push_back({.time = time, .kind = RecordKind::gap, .index = device()});
  } else if (!joined_) {  // the pad's own node says when it comes and goes
    const RecordKind kind = event.kind == Kind::plug ? RecordKind::plug : RecordKind::unplug;
    records.push_back({.time = time, .kind = kind, .index = device()});
  }
}

void EvdevSeat::restate(Micros time, std::vector<Record>& records) const {
  for (const auto& [channel, level] : levels_) {
    records.push_back({.time = time, .kind = RecordKind::state, .index = channel, .value = level});
  }
}

}  // namespace retap
