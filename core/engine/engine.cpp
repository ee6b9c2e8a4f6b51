#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

namespace retap {
namespace {

/// More than all the axes and buttons that a pad, a wheel or a mouse reports at once.
constexpr std::size_t kMostSamplesHeld = 256;

class Unheard final : public EventSink {
  void on_event(const InputEvent& /*event*/) override {}
};

std::shared_ptr<const Layout> checked_layout(const Bindings& bindings) {
  validate(bindings);
  return std::make_shared<const Layout>(bindings);
}

}  // namespace

Input::Engine::Engine(const Bindings& bindings)
    : seats_(kMaxPlayers, Seat{Player(checked_layout(bindings))}), held_(kMostSamplesHeld) {
  Unheard unheard;
  use_player(1, unheard);
}

const Player* Input::Engine::find_player(int number) const {
  return number >= 1 && number <= kMaxPlayers ? &seats_[number - 1].player : nullptr;
}

EventId Input::Engine::next_event_id() {
  return last_id_ = EventId{static_cast<std::int64_t>(last_id_) + 1};
}

void Input::Engine::use_player(int number, EventSink& sink) {
  while (players_in_use_ < number) {
    visit(++players_in_use_, sink, [this](Player& player, const Turn& turn) {
      player.run_filters(ticked_);
      player.catch_up(turn);
    });
  }
}

Micros Input::Engine::first_tick_due() const {
  return grid_start_ + ((ticked_ - grid_start_) / kFilterTick + 1) * kFilterTick;
}

void Input::Engine::run_next_due(EventSink& sink) {
  if (next_timer_ <= next_tick_) {
    now_ = std::max(now_, std::exchange(next_timer_, kNever));
    ticked_ = std::max(ticked_, now_ - Micros{1});
    visit_all(sink, [](Player& player, const Turn& turn) {
      if (player.next_timer() <= turn.moment.now) player.run_timers(turn);
    });
  } else {
    ticked_ = now_ = std::exchange(next_tick_, kNever);
    visit_all(sink, [](Player& player, const Turn& turn) { player.tick(turn); });
  }
}

void Input::Engine::run_to(Micros time, EventSink& sink) {
  apply_held(sink);
  time = std::clamp(time, now_, kLatest);
  pass_time(time, time, sink);
  for (int index = 0; index < players_in_use_; ++index) seats_[index].player.run_filters(time);
}

void Input::Engine::deliver(EventSink& sink) {
  const Micros length = now_ - std::exchange(last_delivery_, now_);
  visit_all(sink, [length](Player& player, const Turn& turn) { player.deliver(length, turn); });
}

void Input::Engine::restart_filters(EventSink& sink) {
  grid_start_ = last_delivery_ = now_;
  next_tick_ = kNever;
  for (int number = 1; number <= kMaxPlayers; ++number) {
    visit(number, sink, [](Player& player, const Turn& turn) { player.restart_filters(turn); });
  }
}

CommandResult Input::Engine::obey(const Command& command, EventSink& sink) {
  if (find_player(command.player) == nullptr) {
    return {"there is no player " + std::to_string(command.player) + "; players run from 1 to " +
            std::to_string(kMaxPlayers)};
  }
  if (command.kind == CommandKind::assign) return assign(command, sink);
  const int number = addressee(command);
  use_player(number, sink);
  CommandResult result;
  visit(number, sink,
        [&](Player& player, const Turn& turn) { result = player.obey(command, turn); });
  return result;
}

/// `disable pad2.a` names no player, but can only mean the one who has that pad.
int Input::Engine::addressee(const Command& command) const {
  const bool counts = command.kind == CommandKind::disable || command.kind == CommandKind::enable;
  if (!counts || command.player != 1) return command.player;
  const std::optional<ControlRef> control = parse_control(command.name);
  if (!control || control->device.number == 1) return 1;
  const DeviceId device = control->device;
  const int owner = devices_[device].player;
  return std::max(1, owner != 0 ? owner : devices_.choose_player(device, true, rig()));
}

}  // namespace retap
