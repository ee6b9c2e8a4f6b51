#include "model/raw_state.hpp"

namespace retap::inline take {

RawState RawStateTracker::state(const TakeHeader& header) {
  add_new_channels(header);
  RawState held{.blurred = blurred_};
  for (std::uint32_t index = 0; index < values_.size(); ++index) {
    const Channel& channel = header.channels[index];
    if (channel.type != ChannelType::relative && values_[index] != channel.centre) {
      held.values[index] = values_[index];
    }
  }
  for (std::uint32_t index = 0; index < devices_.size(); ++index) {
    if (devices_[index] == Presence::plugged) held.plugged.insert(index);
  }
  return held;
}

void RawStateTracker::move_to(const TakeHeader& header, const RawState& goal, Micros time,
                              std::vector<Record>& records) {
  add_new_channels(header);
  const auto add = [&](RecordKind kind, std::uint32_t index, std::int32_t value) {
    apply(header, records.emplace_back(Record{time, {}, kind, index, value}));
  };
  for (std::uint32_t index = 0; index < devices_.size(); ++index) {
    const bool plugged = goal.plugged.contains(index);
    if (plugged != (devices_[index] == Presence::plugged)) {
      add(plugged ? RecordKind::plug : RecordKind::unplug, index, 0);
    }
  }
  if (goal.blurred != blurred_) add(goal.blurred ? RecordKind::blur : RecordKind::focus, 0, 0);
  for (std::uint32_t index = 0; index < values_.size(); ++index) {
    const Channel& channel = header.channels[index];
    const auto held = goal.values.find(index);
    const std::int32_t value = held == goal.values.end() ? channel.centre : held->second;
    if (channel.type != ChannelType::relative && value != values_[index]) {
      add(RecordKind::state, index, value);
    }
  }
}

void RawStateTracker::add_new_channels(const TakeHeader& header) {
  while (devices_.size() < header.devices.size()) {
    const bool there = header.devices[devices_.size()].there_from_start;
    devices_.push_back(there ? Presence::plugged : Presence::not_yet_plugged);
  }
  while (values_.size() < header.channels.size()) {
    const Channel& channel = header.channels[values_.size()];
    const bool absent = devices_[channel.device] == Presence::not_yet_plugged;
    values_.push_back(absent ? channel.centre : channel.rest);
  }
}

void RawStateTracker::apply_rare(const TakeHeader& header, const Record& record) {
  add_new_channels(header);
  switch (record.kind) {
    case RecordKind::value:
    case RecordKind::state:
      values_[record.index] = record.value;
      break;
    case RecordKind::plug:
      if (devices_[record.index] == Presence::not_yet_plugged)
        reset(header, record.index, &Channel::rest);
      devices_[record.index] = Presence::plugged;
      break;
    case RecordKind::unplug:
      reset(header, record.index, &Channel::centre);
      devices_[record.index] = Presence::unplugged;
      break;
    case RecordKind::gap:
      reset(header, record.index, &Channel::centre);
      break;
    case RecordKind::blur:
    case RecordKind::focus:
      blurred_ = record.kind == RecordKind::blur;
      break;
    default:
      break;
  }
}

void RawStateTracker::reset(const TakeHeader& header, std::uint32_t device,
                            std::int32_t Channel::*to) {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (header.channels[index].device == device) values_[index] = header.channels[index].*to;
  }
}

}  // namespace retap::inline take
