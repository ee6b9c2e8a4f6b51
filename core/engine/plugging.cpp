// Devices that come, go and change hands; and the game's focus.

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/engine.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

constexpr int kLowBatteryPercent = 20;

}  // namespace

/// Bindings that name `joy2` describe one rig, such as a wheel and its pedals, which is player 1's.
DeviceSet Input::Engine::rig() const {
  const DeviceSet numbered = seats_.front().player.layout().numbered_joys;
  return numbered == 0 ? DeviceSet{} : static_cast<DeviceSet>(numbered | 1U);
}

std::optional<DeviceId> Input::Engine::device(DeviceKind kind, int player) const {
  if (find_player(player) == nullptr || index_of(kind) >= kDeviceKinds) return std::nullopt;
  const DeviceSet owned = seats_[player - 1].devices[index_of(kind)];
  if (owned == 0) return std::nullopt;
  return DeviceId{kind, static_cast<std::uint8_t>(std::countr_zero(owned) + 1)};
}

bool Input::Engine::admit(DeviceId id, EventSink& sink) {
  if (devices_[id].presence == DeviceState::Presence::unplugged) return false;
  connect(id, devices_[id].presence == DeviceState::Presence::unknown, sink);
  return true;
}

/// A device that found no free slot tries again with each sample.
void Input::Engine::connect(DeviceId id, bool from_the_start, EventSink& sink) {
  DeviceState& device = devices_[id];
  if (device.presence == DeviceState::Presence::present && device.player != 0) return;
  const int player = devices_.choose_player(id, from_the_start, rig());
  device.presence = DeviceState::Presence::present;
  seat(id, player, sink);
}

void Input::Engine::seat(DeviceId id, int player, EventSink& sink) {
  devices_[id].player = player;
  if (player == 0) return;
  use_player(player, sink);
  set_device(seats_[player - 1].devices[index_of(id.kind)], id, true);
  visit(player, sink, [](Player& owner, const Turn& turn) { owner.catch_up(turn); });
}

void Input::Engine::unseat(DeviceId id, EventId cause, EventSink& sink) {
  const int player = devices_[id].player;
  if (player == 0) return;
  set_device(seats_[player - 1].devices[index_of(id.kind)], id, false);
  visit(player, sink, [&](Player& owner, const Turn& turn) { owner.lose_device(id, cause, turn); });
}

EventId Input::Engine::announce(EventKind kind, DeviceId id, EventSink& sink) {
  const Instant moment{now_, std::max(devices_[id].player, 1), last_id_, sink};
  return moment.emit({.time = now_, .kind = kind, .control = {.device = id}});
}

void Input::Engine::apply_device_change(const Sample& sample, EventSink& sink) {
  const DeviceId id = sample.device;
  DeviceState& device = devices_[id];
  if (sample.kind == SampleKind::plug || sample.kind == SampleKind::present) {
    connect(id, sample.kind == SampleKind::present, sink);
    if (sample.kind == SampleKind::plug) announce(EventKind::plug, id, sink);
    return;
  }
  if (!is_there(id, sink)) return;

  if (sample.kind == SampleKind::battery && sample.raw >= 0) {
    const bool was_low = std::exchange(device.battery_low, sample.raw <= kLowBatteryPercent);
    if (device.battery_low && !was_low) announce(EventKind::battery_low, id, sink);
  } else if (sample.kind == SampleKind::unplug) {
    devices_.rest(id);
    device.presence = DeviceState::Presence::unplugged;
    device.battery_low = false;
    unseat(id, announce(EventKind::unplug, id, sink), sink);
  } else if (sample.kind == SampleKind::gap) {
    devices_.rest(id);
    unseat(id, announce(EventKind::gap, id, sink), sink);
    seat(id, device.player, sink);
  }
}

void Input::Engine::set_focus(bool focused, EventSink& sink) {
  if (std::exchange(focused_, focused) == focused) return;
  devices_.let_go_of_all();
  visit_all(sink, [](Player& player, const Turn& turn) {
    turn.focused ? player.regain_focus(turn) : player.lose_focus(turn);
  });
}

CommandResult Input::Engine::assign(const Command& command, EventSink& sink) {
  const std::optional<DeviceId> id = parse_device(command.name);
  if (!id) {
    const std::vector<std::string> devices{"pad", "pad2", "joy", "joy2", "key", "mouse", "pointer"};
    return {"unknown device " + in_quotes(command.name) + did_you_mean(command.name, devices)};
  }
  use_player(command.player, sink);
  DeviceState& device = devices_[*id];
  device.assigned = true;
  if (device.presence == DeviceState::Presence::present && device.player != command.player) {
    unseat(*id, EventId::none, sink);
    seat(*id, command.player, sink);
  }
  device.player = command.player;
  return {};
}

}  // namespace retap
