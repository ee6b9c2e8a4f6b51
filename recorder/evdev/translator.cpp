#include "evdev/translator.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "evdev/kernel_codes.hpp"
#include "evdev/profile.hpp"
#include "model/scale.hpp"
#include "model/take_header.hpp"

namespace retap::inline recorder {
namespace {

void set_range(const EvdevAxis& axis, AxisSpan span, Channel& channel) {
  const auto [min, max] = std::minmax(axis.min, axis.max);
  const std::int32_t middle = std::midpoint(max, min);  // rounds up: 128 of 0..255
  const std::array quarters{min, std::midpoint(middle, min), middle, std::midpoint(max, middle),
                            max};
  channel.min = quarters.at(span.min);
  channel.max = quarters.at(span.max);
  channel.centre = channel.per_unit != 0 ? std::clamp(0, min, max) : quarters.at(span.centre);
  channel.rest = axis.value.value_or(channel.centre);
}

bool is_input_type(std::uint16_t type) {
  return type == kEvKey || type == kEvRel || type == kEvAbs;
}

}  // namespace

std::optional<std::uint16_t> find_pad_of_sensors(const TakeHeader& header,
                                                 const EvdevDescription& sensors) {
  if (!are_motion_sensors(sensors)) return std::nullopt;
  for (std::size_t index = 0; index < header.devices.size(); ++index) {
    const Device& pad = header.devices[index];
    const auto is_its_sensor = [index](const Channel& channel) {
      return channel.device == index && is_sensor(channel.control);
    };
    if (pad.id.kind == DeviceKind::pad && pad.vendor == sensors.vendor &&
        pad.product == sensors.product && std::ranges::none_of(header.channels, is_its_sensor)) {
      return static_cast<std::uint16_t>(index);
    }
  }
  return std::nullopt;
}

EvdevTranslator::EvdevTranslator(TakeHeader& header, const EvdevDescription& description,
                                 std::optional<std::uint16_t> join)
    : layout_(find_layout(description)),
      device_(join.value_or(static_cast<std::uint16_t>(header.devices.size()))),
      joined_(join.has_value()) {
  assert(!joined_ || device_ < header.devices.size());
  if (!joined_) {
    header.devices.push_back({lowest_free_id(header, layout_.kind), description.name,
                              description.bus, description.vendor, description.product,
                              description.version, true, evdev_profile(description, layout_)});
  }
  for (const auto& [code, axis] : description.absolute) add_axis(header, code, axis);
  for (const std::uint16_t code : description.held) {
    const std::uint32_t index = channel_of(header, {kEvKey, code}, 1);
    header.channels[index].rest = 1;
  }
  find_shared_channels(header, description);
  fingers_ = FingerChannels::open(header, device_, description, layout_);
}

void EvdevTranslator::add_axis(TakeHeader& header, std::uint16_t code, const EvdevAxis& axis) {
  const EvdevCode own{kEvAbs, code};
  const auto index = add_channel(header, key_of(own), describe(own, mapping_of(own), axis));
  if (code < axis_channels_.size()) axis_channels_[code] = index;
  if (code == kAbsMtSlot) touches_ = TouchTracker(axis.value.value_or(0));
}

void EvdevTranslator::find_shared_channels(TakeHeader& header,
                                           const EvdevDescription& description) {
  const auto share = [&](EvdevCode code, std::uint32_t index, const CodeMapping& mapping) {
    Channel& channel = header.channels[index];
    SharedChannel& shared =
        shared_.emplace_back(SharedChannel{code, index, mapping.rests_outside, 0});
    shared.level = channel.rest = shared.level_at(channel, channel.rest);
  };
  const auto has = [&description](EvdevCode code) {
    return code.type == kEvAbs ? description.absolute.contains(code.code)
                               : description.keys.contains(code.code);
  };
  for (const auto& [code, mapping] : layout_.mappings) {
    if (!has(code)) continue;
    const auto is_rival = [&, own = code, control = mapping.control](const auto& other) {
      return other.first != own && has(other.first) && other.second.control == control &&
             control_type(control) == ControlType::absolute;
    };
    const auto [first, last] = layout_.extra_mappings.equal_range(code);
    if (first == last && !mapping.rests_outside &&
        std::ranges::none_of(layout_.mappings, is_rival)) {
      continue;
    }
    share(code, channel_of(header, code, 0), mapping);
    std::uint32_t mark = 0;
    for (auto further = first; further != last; ++further) {
      Channel channel = describe(code, further->second, description.absolute.at(code.code));
      channel.code |= mark += kExtraMappingCode;
      header.channels.push_back(std::move(channel));
      share(code, static_cast<std::uint32_t>(header.channels.size() - 1), further->second);
    }
  }
}

void EvdevTranslator::translate(TakeHeader& header, Micros time, EvdevCode code, std::int32_t value,
                                std::vector<Record>& records) {
  if (layout_.kind == DeviceKind::pointer) {
    translate_touch(header, time, code, value, records);
  } else if (is_input_type(code.type) &&
             (shared_.empty() || !translate_shared(header, time, code, value, records))) {
    records.push_back(record_of(header, time, code, value));
  }
  if (code == EvdevCode{kEvSyn, kSynDropped}) {
    release_all();
    records.push_back({.time = time, .kind = RecordKind::gap, .index = device_});
  }
}

void EvdevTranslator::restate(TakeHeader& header, Micros time, EvdevCode code, std::int32_t value,
                              std::vector<Record>& records) {
  const std::size_t first = records.size();
  for (SharedChannel& shared : shared_) {
    if (shared.code != code) continue;
    shared.level = shared.level_at(header.channels[shared.index], value);
    records.push_back({.time = time, .index = shared.index, .value = shared.level});
  }
  if (records.size() == first) records.push_back(record_of(header, time, code, value));
  for (Record& record : std::span(records).subspan(first)) record.kind = RecordKind::state;
}

void EvdevTranslator::release_all() {
  touches_.add_event({kEvSyn, kSynDropped}, 0);
  contact_is_down_ = false;
  if (fingers_) fingers_->forget();
  for (SharedChannel& shared : shared_)
    if (shared.code.type == kEvKey) shared.level = 0;
}

Record EvdevTranslator::record_of(TakeHeader& header, Micros time, EvdevCode code,
                                  std::int32_t value) {
  const bool listed_axis =
      code.type == kEvAbs && code.code < axis_channels_.size() && axis_channels_[code.code];
  Record record{.time = time,
                .index = listed_axis ? *axis_channels_[code.code] : channel_of(header, code, value),
                .value = value};
  if (code.type == kEvKey) {
    record.kind = value == 2 ? RecordKind::repeat : RecordKind::value;
    record.value = value != 0 ? 1 : 0;
  }
  return record;
}

std::int32_t EvdevTranslator::SharedChannel::level_at(const Channel& channel,
                                                      std::int32_t value) const {
  if (code.type == kEvKey) return value != 0 ? 1 : 0;
  return rests_outside && (value < channel.min || value > channel.max) ? channel.centre : value;
}

/// False if the code has no shared channel.
bool EvdevTranslator::translate_shared(const TakeHeader& header, Micros time, EvdevCode code,
                                       std::int32_t value, std::vector<Record>& records) {
  if (code.type == kEvKey && value == 2) return false;
  const auto reads = [&header](const SharedChannel& shared) {
    return normalise(header.channels[shared.index], shared.level);
  };
  const auto add = [&](const SharedChannel& shared) {
    records.push_back({.time = time, .index = shared.index, .value = shared.level});
    const Control control = header.channels[shared.index].control;
    if (reads(shared) != Fixed{} || control_type(control) != ControlType::absolute) return;
    // Of two sources that push one axis, the one that is still out takes over.
    for (const SharedChannel& other : shared_) {
      if (header.channels[other.index].control == control && reads(other) != Fixed{}) {
        records.push_back({.time = time, .index = other.index, .value = other.level});
      }
    }
  };
  const std::size_t first = records.size();
  const SharedChannel* any = nullptr;
  for (SharedChannel& shared : shared_) {
    if (shared.code != code) continue;
    any = &shared;
    const Fixed before = reads(shared);
    shared.level = shared.level_at(header.channels[shared.index], value);
    if (reads(shared) != before) add(shared);
  }
  // A movement that changes no control is still a sample.
  if (any != nullptr && records.size() == first) add(*any);
  return any != nullptr;
}

void EvdevTranslator::translate_touch(TakeHeader& header, Micros time, EvdevCode code,
                                      std::int32_t value, std::vector<Record>& records) {
  touches_.add_event(code, value);
  const bool ends_report = code == EvdevCode{kEvSyn, kSynReport};
  if (code == EvdevCode{kEvKey, kBtnTouch}) layout_.clicks_by_contact = false;
  // A screen that lists BTN_TOUCH has until the end of the report to send it.
  const bool may_click = layout_.clicks_by_contact && (ends_report || !layout_.lists_touch);
  const bool was_down = contact_is_down_;
  contact_is_down_ = touches_.touching() && (was_down || may_click);
  const bool clicks = contact_is_down_ != was_down;
  const bool is_id = code == EvdevCode{kEvAbs, kAbsMtTrackingId};
  if (is_input_type(code.type) && !(clicks && is_id)) {
    Record record = record_of(header, time, code, value);
    if (code.type == kEvAbs && code.code > kAbsMtSlot) {
      record.index = finger_channel(header, code, record.index);
    }
    add_touch_record(header, record, records);
  }
  if (clicks) {
    const std::int32_t made_up_id = was_down ? -1 : 0;
    add_touch_record(
        header,
        {.time = time, .index = contact_channel(header), .value = is_id ? value : made_up_id},
        records);
  }
  if (!ends_report) return;
  click_.reset();
  if (fingers_) {
    // A finger that hovers is in contact too.
    const bool presses = !layout_.hovers || touches_.says_touch();
    fingers_->report(header, presses ? touches_.contacts() : std::vector<Contact>{}, time, records);
  }
}

/// A report tells of a touch before it tells of its place, and a game would click where the last
/// one was.
void EvdevTranslator::add_touch_record(const TakeHeader& header, Record record,
                                       std::vector<Record>& records) {
  // A pasted log may lack the lines that end its reports.
  constexpr Micros kLongestReport{1'000};
  const Channel& channel = header.channels[record.index];
  auto place = records.end();
  if (channel.control == Control::mouse_left) {
    click_ = side_of(channel, record.value) != 0 ? std::optional(record) : std::nullopt;
  } else if (click_ && control_type(channel.control) == ControlType::absolute &&
             record.time - click_->time < kLongestReport) {
    const auto click = std::find_if(records.rbegin(), records.rend(), [this](const Record& other) {
      return other.time == click_->time && other.index == click_->index &&
             other.kind == RecordKind::value;
    });
    if (click != records.rend()) {
      place = std::prev(click.base());
      record.time = click->time;
      record.late = click->late;
    }
  }
  records.insert(place, record);
}

/// It has the tracking ids that begin and end a touch: -1 is up, and any other is down.
std::uint32_t EvdevTranslator::contact_channel(TakeHeader& header) {
  const EvdevCode code{kEvAbs, kAbsMtTrackingId};
  const std::uint32_t key = key_of(code) | kExtraMappingCode;
  if (const auto found = channels_.find(key); found != channels_.end()) return found->second;
  Channel channel = describe(code, {.control = Control::mouse_left, .span = kFromMin}, {.min = -1});
  channel.code |= kExtraMappingCode;
  return add_channel(header, key, std::move(channel));
}

CodeMapping EvdevTranslator::mapping_of(EvdevCode code) const {
  const auto known = layout_.mappings.find(code);
  return known != layout_.mappings.end() ? known->second : CodeMapping{desktop_control(code)};
}

Channel EvdevTranslator::describe(EvdevCode code, const CodeMapping& mapping,
                                  const EvdevAxis& axis) const {
  Channel channel{.device = device_,
                  .code = code.code | (joined_ ? kJoinedSensorCode : 0),
                  .label = evdev_name(code),
                  .control = mapping.control,
                  .negative = mapping.negative,
                  .per_unit = mapping.per_unit,
                  .inverted = mapping.inverted};
  if (code.type == kEvAbs) {
    channel.type = ChannelType::absolute;
    set_range(axis, mapping.span, channel);
  } else if (code.type == kEvRel) {
    channel.type = ChannelType::relative;
    channel.per_unit = std::max(channel.per_unit, 1);
  }
  return channel;
}

std::uint32_t EvdevTranslator::add_channel(TakeHeader& header, std::uint32_t key, Channel channel) {
  header.channels.push_back(std::move(channel));
  return channels_[key] = static_cast<std::uint32_t>(header.channels.size() - 1);
}

std::uint32_t EvdevTranslator::channel_of(TakeHeader& header, EvdevCode code, std::int32_t value) {
  if (const auto found = channels_.find(key_of(code)); found != channels_.end()) {
    return found->second;
  }
  return add_channel(header, key_of(code),
                     describe(code, mapping_of(code), guess_evdev_axis(code.code, value, value)));
}

/// Only the first finger moves the pointer; the others stay in the take, on channels of their own.
/// A screen that never sends its `BTN_TOUCH` does not send its `ABS_X` and `ABS_Y` either, so until
/// it has, the first finger's own place stands in for those.
std::uint32_t EvdevTranslator::finger_channel(TakeHeader& header, EvdevCode code,
                                              std::uint32_t own) {
  const bool is_later = touches_.is_later_finger();
  const bool is_read = header.channels[own].control != Control::none;
  const bool stands_in = layout_.clicks_by_contact && !is_read &&
                         (code.code == kAbsMtPositionX || code.code == kAbsMtPositionY);
  if (is_later ? !is_read : !stands_in) return own;
  const std::uint32_t mark = is_later ? kLaterFingerCode : kExtraMappingCode;
  const std::uint32_t key = key_of(code) | mark;
  if (const auto found = channels_.find(key); found != channels_.end()) return found->second;
  Channel channel = header.channels[own];
  channel.code |= mark;
  channel.control = Control::none;
  if (!is_later) {
    channel.inverted = code.code == kAbsMtPositionY;
    channel.control = channel.inverted ? Control::pointer_y : Control::pointer_x;
    channel.rest = channel.centre;
  }
  return add_channel(header, key, std::move(channel));
}

}  // namespace retap::inline recorder
