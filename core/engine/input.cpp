#include "retap/input.hpp"

#include "engine/engine.hpp"
#include "retap/error.hpp"

namespace retap {
namespace {

/// The player, if there is such a one and it has such an action.
const Player* with_action(const Player* player, ActionId action) {
  return player != nullptr && index_of(action) < player->layout().rules.size() ? player : nullptr;
}

}  // namespace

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
  return engine_->obey(command, sink);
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
    for (const ContextId context : found->reach().stack()) {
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
