#include "engine/engine.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "retap/error.hpp"
#include "retap/input.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

/// More than all the axes and buttons that a pad, a wheel or a mouse reports at once.
constexpr std::size_t kMaxPendingSamples = 256;

class NullSink final : public EventSink {
  void on_event(const InputEvent& /*event*/) override {}
};

std::shared_ptr<const Layout> checked_layout(const Bindings& bindings) {
  validate(bindings);
  return std::make_shared<const Layout>(bindings);
}

constexpr int kLowBatteryPercent = 20;

/// The player, if there is such a one and it has such an action.
const Player* with_action(const Player* player, ActionId action) {
  return player != nullptr && index_of(action) < player->layout().rules.size() ? player : nullptr;
}

}  // namespace

// ---- Time and commands ----

Input::Engine::Engine(const Bindings& bindings)
    : slots_(kMaxPlayers, PlayerSlot{Player(checked_layout(bindings))}),
      pending_(kMaxPendingSamples) {
  note_dpads(slots_.front().player.layout());
  NullSink no_events;
  use_player(1, no_events);
}

const Player* Input::Engine::find_player(int number) const {
  return number >= 1 && number <= kMaxPlayers ? &slots_[number - 1].player : nullptr;
}

void Input::Engine::use_player(int number, EventSink& sink) {
  while (players_in_use_ < number) {
    step_player(++players_in_use_, sink, [this](Player& player, const PlayerEnv& env) {
      player.run_filters(ticked_to_);
      player.sync_devices(env);
    });
  }
}

Micros Input::Engine::first_tick_due() const {
  return grid_start_ + ((ticked_to_ - grid_start_) / kFilterTick + 1) * kFilterTick;
}

void Input::Engine::run_next_due(EventSink& sink) {
  if (next_timer_ <= next_tick_) {
    now_ = std::max(now_, std::exchange(next_timer_, kNever));
    ticked_to_ = std::max(ticked_to_, now_ - Micros{1});
    step_players(sink, [](Player& player, const PlayerEnv& env) {
      if (player.next_timer() <= env.now()) player.run_timers(env);
    });
  } else {
    ticked_to_ = now_ = std::exchange(next_tick_, kNever);
    step_players(sink, [](Player& player, const PlayerEnv& env) { player.tick(env); });
  }
}

void Input::Engine::run_to(Micros time, EventSink& sink) {
  apply_pending(sink);
  time = std::clamp(time, now_, kLatest);
  advance_time(time, time, sink);
  for (int index = 0; index < players_in_use_; ++index) slots_[index].player.run_filters(time);
}

void Input::Engine::deliver(EventSink& sink) {
  const Micros length = now_ - std::exchange(last_delivery_, now_);
  step_players(sink,
               [length](Player& player, const PlayerEnv& env) { player.deliver(length, env); });
}

void Input::Engine::restart_filters(EventSink& sink) {
  grid_start_ = last_delivery_ = now_;
  next_tick_ = kNever;
  for (int number = 1; number <= kMaxPlayers; ++number) {
    step_player(number, sink,
                [](Player& player, const PlayerEnv& env) { player.restart_filters(env); });
  }
}

CommandResult Input::Engine::run_command(const Command& command, EventSink& sink) {
  if (find_player(command.player) == nullptr) {
    return {"there is no player " + std::to_string(command.player) + "; players run from 1 to " +
            std::to_string(kMaxPlayers)};
  }
  if (command.kind == CommandKind::assign) return assign(command, sink);
  const int number = target_player(command);
  use_player(number, sink);
  CommandResult result;
  step_player(number, sink, [&](Player& player, const PlayerEnv& env) {
    result = player.run_command(command, env);
    note_dpads(player.layout());
  });
  return result;
}

/// `disable pad2.a` names no player, but can only mean the one who has that pad.
int Input::Engine::target_player(const Command& command) const {
  const bool counts = command.kind == CommandKind::disable || command.kind == CommandKind::enable;
  if (!counts || command.player != 1) return command.player;
  const std::optional<ControlRef> control = parse_control(command.name);
  if (!control || control->device.number == 1) return 1;
  const DeviceId device = control->device;
  const int owner = devices_[device].player;
  return std::max(1, owner != 0 ? owner : devices_.choose_player(device, true, rig()));
}

// ---- Devices that come, go and change players; and focus ----

/// Bindings that name `joy2` describe one rig, such as a wheel and its pedals, which is player 1's.
DeviceSet Input::Engine::rig() const {
  const DeviceSet numbered = slots_.front().player.layout().numbered_joys;
  return numbered == 0 ? DeviceSet{} : static_cast<DeviceSet>(numbered | 1U);
}

std::optional<DeviceId> Input::Engine::device(DeviceKind kind, int player) const {
  if (find_player(player) == nullptr || index_of(kind) >= kDeviceKinds) return std::nullopt;
  const DeviceSet owned = slots_[player - 1].devices[index_of(kind)];
  if (owned == 0) return std::nullopt;
  return DeviceId{kind, static_cast<std::uint8_t>(std::countr_zero(owned) + 1)};
}

bool Input::Engine::try_connect(DeviceId id, EventSink& sink) {
  if (devices_[id].presence == DeviceState::Presence::unplugged) return false;
  connect(id, devices_[id].presence == DeviceState::Presence::unknown, sink);
  return true;
}

/// A device that found no free slot tries again with each sample.
void Input::Engine::connect(DeviceId id, bool from_the_start, EventSink& sink) {
  DeviceState& device = devices_[id];
  if (device.has_player()) return;
  const int player = devices_.choose_player(id, from_the_start, rig());
  device.presence = DeviceState::Presence::present;
  attach(id, player, sink);
}

void Input::Engine::attach(DeviceId id, int player, EventSink& sink) {
  assert(devices_[id].presence == DeviceState::Presence::present);
  devices_[id].player = player;
  if (player == 0) return;
  use_player(player, sink);
  set_device(slots_[player - 1].devices[index_of(id.kind)], id, true);
  step_player(player, sink, [](Player& owner, const PlayerEnv& env) { owner.sync_devices(env); });
}

void Input::Engine::detach(DeviceId id, EventId cause, EventSink& sink) {
  const int player = devices_[id].player;
  if (player == 0) return;
  set_device(slots_[player - 1].devices[index_of(id.kind)], id, false);
  step_player(player, sink,
              [&](Player& owner, const PlayerEnv& env) { owner.lose_device(id, cause, env); });
}

EventId Input::Engine::emit_device_event(EventKind kind, DeviceId id, EventSink& sink) {
  const EventWriter events{now_, std::max(devices_[id].player, 1), last_id_, sink};
  return events.emit({.time = now_, .kind = kind, .control = {.device = id}});
}

void Input::Engine::apply_device_change(const Sample& sample, EventSink& sink) {
  const DeviceId id = sample.device;
  DeviceState& device = devices_[id];
  if (sample.kind == SampleKind::plug || sample.kind == SampleKind::present) {
    connect(id, sample.kind == SampleKind::present, sink);
    if (sample.kind == SampleKind::plug) emit_device_event(EventKind::plug, id, sink);
    return;
  }
  if (!ensure_connected(id, sink)) return;

  if (sample.kind == SampleKind::battery && sample.raw >= 0) {
    const bool was_low = std::exchange(device.battery_low, sample.raw <= kLowBatteryPercent);
    if (device.battery_low && !was_low) emit_device_event(EventKind::battery_low, id, sink);
  } else if (sample.kind == SampleKind::unplug) {
    devices_.reset(id);
    device.presence = DeviceState::Presence::unplugged;
    device.battery_low = false;
    detach(id, emit_device_event(EventKind::unplug, id, sink), sink);
  } else if (sample.kind == SampleKind::gap) {
    devices_.reset(id);
    detach(id, emit_device_event(EventKind::gap, id, sink), sink);
    attach(id, device.player, sink);
  }
}

void Input::Engine::set_focus(bool focused, EventSink& sink) {
  if (std::exchange(focused_, focused) == focused) return;
  devices_.release_all();
  step_players(sink, [](Player& player, const PlayerEnv& env) {
    env.focused ? player.regain_focus(env) : player.lose_focus(env);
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
    detach(*id, EventId::none, sink);
    attach(*id, command.player, sink);
  }
  device.player = command.player;
  return {};
}

// ---- The public class ----

Input::Input(const Bindings& bindings) : engine_(std::make_unique<Engine>(bindings)) {}
Input::Input(const Input& other) : engine_(std::make_unique<Engine>(*other.engine_)) {}
Input::Input(Input&& other) noexcept = default;
Input& Input::operator=(Input&& other) noexcept = default;
Input::~Input() = default;

Input& Input::operator=(const Input& other) {
  if (this == &other) return *this;
  // Copying into the memory that is there lets a game roll back each frame without allocating.
  if (engine_) {
    *engine_ = *other.engine_;
  } else {
    engine_ = std::make_unique<Engine>(*other.engine_);
  }
  return *this;
}

void Input::feed(std::span<const Sample> samples, EventSink& sink) { engine_->feed(samples, sink); }

void Input::run_to(Micros time, EventSink& sink) { engine_->run_to(time, sink); }

void Input::advance(Micros time, EventSink& sink) {
  engine_->run_to(time, sink);
  engine_->deliver(sink);
}

CommandResult Input::command(Micros time, const Command& command, EventSink& sink) {
  engine_->run_to(time, sink);
  return engine_->run_command(command, sink);
}

void Input::restart_filters(Micros time, EventSink& sink) {
  engine_->run_to(time, sink);
  engine_->restart_filters(sink);
}

Micros Input::now() const { return engine_->now(); }

ActionId Input::find_action(std::string_view name) const {
  return ActionId{find_name(engine_->find_player(1)->layout().action_ids, name)};
}

bool Input::down(ActionId action, int player) const {
  const Player* found = with_action(engine_->find_player(player), action);
  return found != nullptr && found->actions().down(action);
}

Axes Input::value(ActionId action, int player) const {
  const Player* found = with_action(engine_->find_player(player), action);
  return found != nullptr ? found->axes().value(action) : Axes{};
}

bool Input::is_relative(ActionId action, int player) const {
  const Player* found = with_action(engine_->find_player(player), action);
  return found != nullptr && found->axes().is_relative(action);
}

Axes Input::total(ActionId action, int player) const {
  const Player* found = with_action(engine_->find_player(player), action);
  return found != nullptr ? found->axes().total(action) : Axes{};
}

int Input::players() const { return engine_->players(); }

std::optional<DeviceId> Input::device(DeviceKind kind, int player) const {
  return engine_->device(kind, player);
}

std::vector<std::string> Input::contexts(int player) const {
  std::vector<std::string> names;
  if (const Player* found = engine_->find_player(player)) {
    for (const ContextId context : found->contexts().stack()) {
      names.push_back(found->layout().bindings.contexts[context].name);
    }
  }
  return names;
}

Bindings Input::bindings(int player) const {
  const Player* found = engine_->find_player(player);
  if (found == nullptr) throw Error("there is no player " + std::to_string(player));
  return found->layout().bindings;
}

EventId Input::next_event_id() { return engine_->next_event_id(); }

}  // namespace retap
