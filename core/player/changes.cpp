// What is cancelled, and what carries on, when a player's setup changes while buttons are down.
//
// A command or a context switch ends in `reroute`, which works out anew which bindings are live:
//
//   - A binding that stops being live has a successor if a live one leads from the same controls to
//     the same action. The held action, the buffered request and any gesture under way move there.
//   - Without a successor, its action is cancelled and its gestures are forgotten.
//   - A binding that becomes live ignores the buttons that are already down.
//
// Losing a device or the focus cancels in the same way. When either comes back, `sync_devices`
// latches what is already down: such a button starts nothing until it is released and pressed.

#include <algorithm>
#include <cassert>
#include <utility>

#include "layout/rebinding.hpp"
#include "player/player.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

std::string for_player(const Command& command) {
  return command.player == 1 ? "" : " for player " + std::to_string(command.player);
}

/// A rebinding also changes the bindings that share a debounce with it, or read its directions.
void add_routes_with_other_buttons(const Layout& before, const Layout& after,
                                   std::vector<RouteId>& changed) {
  for (RouteId id = 0; id < std::ssize(before.routes); ++id) {
    const Route& was = before.routes[id];
    const Route& is = after.routes[id];
    const bool same =
        was.modifiers == is.modifiers &&
        std::ranges::equal(was.members, is.members, {}, &Member::button, &Member::button);
    if (!same && std::ranges::count(changed, id) == 0) changed.push_back(id);
  }
}

}  // namespace

// ---- Changes of bindings, contexts, devices and focus ----

Player::Player(std::shared_ptr<const Layout> layout)
    : layout_(std::move(layout)),
      contexts_(*layout_),
      buttons_(layout_->buttons.size()),
      thresholds_(*layout_),
      dpads_(*layout_),
      debouncer_(*layout_),
      sequences_(*layout_),
      chords_(*layout_),
      singles_(*layout_),
      actions_(*layout_),
      repeats_(*layout_),
      axes_(*layout_) {
  add_rotation_trackers();
}

/// One for each binding that has none yet.
void Player::add_rotation_trackers() {
  for (auto id = static_cast<RouteId>(rotations_.size()); id < std::ssize(layout_->routes); ++id) {
    const bool rotates = route(id).form == Form::rotation;
    rotations_.push_back(rotates ? RotationTracker(layout_->source<Rotation>(id))
                                 : RotationTracker());
  }
}

/// Whether this button binding stopped being live at the last update of the contexts.
bool Player::was_lost(RouteId id) const {
  return contexts_.was_live(id) && !contexts_.live(id) && !is_axis(route(id).form);
}

/// `layout` differs only in the bindings that are `changed`, and in any that it adds at the end.
void Player::replace_layout(std::shared_ptr<const Layout> layout, std::span<const RouteId> changed,
                            EventId cause, const PlayerEnv& env) {
  assert(layout->routes.size() >= layout_->routes.size());
  assert(layout->buttons.size() >= layout_->buttons.size());
  for (const RouteId id : changed) {
    cancel_binding(id, cause, env);
    axes_.reset(id, env.now());
    contexts_.invalidate(id);
  }
  resolve_due_waiting(env);

  layout_ = std::move(layout);
  buttons_.resize(layout_->buttons.size());
  thresholds_.extend(*layout_, grid_start_);
  dpads_.extend(*layout_);
  debouncer_.extend(*layout_);
  repeats_.extend(*layout_);
  sequences_.extend(*layout_);
  chords_.extend(*layout_);
  singles_.extend(*layout_);
  actions_.extend(*layout_);
  for (const RouteId id : changed) axes_.rebuild(id, *layout_, grid_start_);
  add_rotation_trackers();
  for (const RouteId id : changed) contexts_.invalidate(id);

  // A button that no binding has now, or not on that device, will never get its release.
  for (ButtonId button = 0; button < std::ssize(buttons_); ++button) {
    const DeviceSet holders = buttons_[button].holders;
    buttons_[button].holders &= layout_->buttons[button].devices;
    if (holders != 0 && buttons_[button].holders == 0) cancel_button(button, cause, env);
  }
  reroute(cause, env);
  sync_devices(env);
}

void Player::apply_context_switches(const PlayerEnv& env) {
  BoundedList<Start>& starts = actions_.switching_starts();
  if (starts.empty()) return;
  const EventId cause = contexts_.apply_switches(*layout_, starts);
  starts.clear();
  if (cause != EventId::none) reroute(cause, env);
}

void Player::reroute(EventId cause, const PlayerEnv& env) {
  contexts_.update(*layout_, next_press_);
  ignore_earlier_presses();
  const auto routes = static_cast<RouteId>(layout_->routes.size());
  for (RouteId id = 0; id < routes; ++id) {
    const RouteId successor = was_lost(id) ? successor_of(id) : kNoId;
    if (successor != kNoId) transfer(id, successor);
  }
  check_buffered(env);
  for (RouteId id = 0; id < routes; ++id) {
    const ActionId held = actions_.held_action(id);
    if (was_lost(id) || (held != ActionId::none && !contexts_.enabled(held)))
      cancel_binding(id, cause, env);
  }
  axes_.refresh(axis_env(env));
}

/// A trigger whose filter is still rising was pulled before its binding became live, so that press
/// starts nothing. The exception is a binding that succeeds one which has just stopped being live.
void Player::ignore_earlier_presses() {
  for (const ButtonId button : thresholds_.filtered()) {
    const RouteId id = layout_->buttons[button].filtered_by;
    if (!contexts_.live(id) || contexts_.was_live(id)) continue;
    bool inherits = false;
    layout_->for_each_use(layout_->buttons[button].control, [&](const Use& use) {
      inherits =
          inherits || (was_lost(use.route) && actions_.held_action(use.route) == ActionId::none &&
                       successor_of(use.route) == id);
    });
    if (!inherits) thresholds_.ignore_pending_press(button);
  }
}

/// The live binding, if any, by which the same controls lead to the same action.
RouteId Player::successor_of(RouteId lost) const {
  const Route& old = route(lost);
  const ActionId held = actions_.held_action(lost);
  const auto holds_plainly = [](Form form) { return form == Form::direct || form == Form::hold; };
  const auto rank = [&](RouteId id) { return std::pair(route(id).form != old.form, id); };

  RouteId successor = kNoId;
  for (const ActionId action : old.actions) {
    if (!contexts_.enabled(action) || (held != ActionId::none && action != held)) continue;
    for (const RouteId id : layout_->rules[index_of(action)].routes) {
      const Form form = route(id).form;
      const bool alike = form == old.form ||
                         (held != ActionId::none && holds_plainly(old.form) && holds_plainly(form));
      if (alike && (successor == kNoId || rank(id) < rank(successor)) && contexts_.live(id) &&
          layout_->same_controls(lost, id)) {
        successor = id;
      }
    }
  }
  return successor;
}

void Player::transfer(RouteId from, RouteId to) {
  const bool still_held =
      all_down(buttons_, route(to).holders()) && all_down(buttons_, route(to).modifiers);
  const ActionId held = actions_.held_action(from);
  const bool has_room =
      actions_.held_action(to) == ActionId::none || actions_.held_action(to) == held;
  if (held != ActionId::none && still_held && has_room) actions_.transfer(from, to);
  if (actions_.is_buffered(from)) actions_.move_buffered(to, still_held);
  if (still_held) repeats_.transfer(from, to, *layout_);

  // A binding that was live all along has tracked these presses itself.
  if (contexts_.was_live(to) || route(from).form != route(to).form) return;
  contexts_.inherit(from, to);
  singles_.transfer(from, to, still_held);
  chords_.transfer(from, to);
  chords_.set_formed(to, chords_.formed(to) && still_held);
  if (route(from).steps == route(to).steps) sequences_.transfer(from, to);
  if (route(to).form == Form::rotation && still_held)
    rotations_[to].continue_from(rotations_[from]);
}

void Player::check_buffered(const PlayerEnv& env) {
  const Request* buffered = actions_.buffered();
  if (buffered == nullptr) return;
  const Access access = contexts_.access(*layout_, buffered->route);
  if (access == Access::live && actions_.buffered_can_start(action_env(env))) return;
  actions_.drop(access < Access::disabled ? DropReason::shadowed : DropReason::disabled, *buffered,
                action_env(env));
  actions_.forget_buffered();
}

/// Cancels what the binding holds, and forgets all that it was waiting for.
void Player::cancel_binding(RouteId id, EventId cause, const PlayerEnv& env) {
  actions_.cancel(id, cause, env.events);
  if (actions_.is_buffered(id)) actions_.forget_buffered();
  repeats_.stop(id);
  singles_.forget(id);
  chords_.set_formed(id, false);
  sequences_.forget(id);
  rotations_[id].forget();
}

/// Puts the button up without a release, and cancels the bindings that it held.
void Player::cancel_button(ButtonId button, EventId cause, const PlayerEnv& env) {
  chords_.stop_waiting(button, *layout_);
  buttons_[button] = {};
  debouncer_.forget(button);
  for (const RouteId id : layout_->buttons[button].modifies) cancel_binding(id, cause, env);
  for (const RouteId id : routes_of(button)) {
    if (is_axis(route(id).form)) {
      axes_.reset(id, env.now());
    } else if (among(route(id).holders(), button)) {
      cancel_binding(id, cause, env);
    }
  }
}

void Player::lose_device(DeviceId device, EventId cause, const PlayerEnv& env) {
  const auto is_on_device = [&](const ControlRef& control) {
    return control.device.kind == device.kind &&
           has_device(layout_->devices_for(control.device), device);
  };
  if (actions_.buffered() != nullptr && actions_.buffered()->control.device == device) {
    actions_.forget_buffered();
  }
  thresholds_.forget(device, *layout_);
  if (device.kind == DeviceKind::mouse) notches_ = {};
  latch_dpads(cause, env);
  for (ButtonId button = 0; button < std::ssize(buttons_); ++button) {
    if (layout_->buttons[button].control.device.kind != device.kind) continue;
    if (buttons_[button].holders == device_bit(device)) cancel_button(button, cause, env);
    set_device(buttons_[button].holders, device, false);
  }
  for (RouteId id = 0; id < std::ssize(layout_->routes); ++id) {
    if (std::ranges::none_of(route(id).members, is_on_device, &Member::control)) continue;
    if (route(id).form == Form::taps) singles_.forget(id);
    sequences_.forget(id);
    axes_.reset(id, env.now());
  }
  axes_.refresh(axis_env(env));
  end_step(env);
}

void Player::lose_focus(const PlayerEnv& env) {
  for (RouteId id = 0; id < std::ssize(layout_->routes); ++id)
    cancel_binding(id, EventId::none, env);
  for (ButtonId button = 0; button < std::ssize(buttons_); ++button) {
    cancel_button(button, EventId::none, env);
  }
  latch_dpads(EventId::none, env);
  axes_.refresh(axis_env(env));
  end_step(env);
}

void Player::regain_focus(const PlayerEnv& env) {
  thresholds_.skip_press_delays(env.now());
  notches_ = {};
  sync_devices(env);
}

void Player::latch(ButtonId button, const PlayerEnv& env) {
  const ControlRef& control = layout_->buttons[button].control;
  if (is_notch(control) || is_dpad_sector(control)) return;
  const DeviceKind kind = control.device.kind;
  const Devices& devices = env.devices.all;
  ButtonState& state = buttons_[button];
  for_each_device(
      kind, env.devices.of(kind) & layout_->buttons[button].devices, [&](DeviceId device) {
        const bool down = is_digital(control)
                              ? has_device(devices[control.parts[0]].held, device)
                              : thresholds_.latch(button, device, devices[device].axes, view(env));
        if (!down) return;
        if (state.holders == 0) state = {.press = {button, on_device(control, device)}};
        set_device(state.holders, device, true);
      });
}

void Player::sync_devices(const PlayerEnv& env) {
  for (ButtonId button = 0; env.focused && button < std::ssize(buttons_); ++button) {
    latch(button, env);
  }
  latch_dpads(EventId::none, env);
  axes_.refresh(axis_env(env));
  end_step(env);
}

// ---- Commands. Each helper returns why it refuses, or nothing ----

CommandResult Player::run_command(const Command& command, const PlayerEnv& env) {
  CommandResult result;
  switch (command.kind) {
    case CommandKind::push:
    case CommandKind::pop:
      result.refusal = change_stack(command, env);
      break;
    case CommandKind::tag:
    case CommandKind::untag:
      result.refusal = change_tag(command, env);
      break;
    case CommandKind::disable:
    case CommandKind::enable:
      result.refusal = change_disabled(command, env);
      break;
    case CommandKind::rebind:
      result = rebind(command, env);
      break;
    case CommandKind::assign:
      break;
  }
  end_step(env);
  return result;
}

std::string Player::change_stack(const Command& command, const PlayerEnv& env) {
  const ContextId context = find_name(layout_->context_ids, command.name);
  if (context == kNoId) return unknown_name("context", command.name, layout_->context_ids);
  if (command.kind == CommandKind::push && !contexts_.push(context)) {
    return "cannot push " + in_quotes(command.name) + for_player(command) + ": the stack has " +
           std::to_string(Contexts::kMaxPushes) +
           " contexts more than at the start; is a pop missing?";
  }
  if (command.kind == CommandKind::pop && !contexts_.pop(context)) {
    return "cannot pop " + in_quotes(command.name) + for_player(command) +
           ": it is not on the stack";
  }
  reroute(EventId::none, env);
  return {};
}

std::string Player::change_tag(const Command& command, const PlayerEnv& env) {
  const TagId tag = find_name(layout_->tag_ids, command.name);
  if (tag == kNoId) return unknown_name("tag", command.name, layout_->tag_ids);
  actions_.set_tag(tag, command.kind == CommandKind::tag, action_env(env));
  return {};
}

std::string Player::change_disabled(const Command& command, const PlayerEnv& env) {
  const std::string& name = command.name;
  const int change = command.kind == CommandKind::disable ? 1 : -1;
  bool counted = false;
  if (name == "all") {
    counted = contexts_.change_all_disabled(change);
  } else if (const int action = find_name(layout_->action_ids, name); action != kNoId) {
    counted = contexts_.change_disabled(ActionId{action}, change);
  } else if (const std::optional<ControlRef> control = parse_control(name)) {
    counted = contexts_.change_disabled(*control, change);
  } else if (name.find('.') != std::string::npos) {
    return unknown_control(name);
  } else {
    NameTable names = layout_->action_ids;
    names.emplace("all", kNoId);
    return unknown_name("action", name, names);
  }

  if (counted) {
    reroute(EventId::none, env);
    return {};
  }
  if (change < 0) {
    return "cannot enable " + in_quotes(name) + for_player(command) + ": it is not disabled";
  }
  return "cannot disable " + in_quotes(name) + for_player(command) + ": at most " +
         std::to_string(Contexts::kMaxDisabledControls) + " controls can be disabled at once";
}

CommandResult Player::rebind(const Command& command, const PlayerEnv& env) {
  Rebinding rebinding;
  try {
    rebinding = apply_rebind(*layout_, command);
  } catch (const Error& error) {
    return {"cannot rebind " + in_quotes(command.name) + " to " + command.to + ": " +
            error.cause()};
  }
  const auto announce = [&](EventKind kind, const std::string& action, EventId cause) {
    return env.events.emit({.cause = cause,
                            .time = env.now(),
                            .kind = kind,
                            .action = ActionId{find_name(layout_->action_ids, action)},
                            .control = *parse_control(command.to)});
  };
  const EventId event = announce(EventKind::rebind, command.name, EventId::none);
  for (const std::string& other : rebinding.conflicts) announce(EventKind::conflict, other, event);
  auto layout = std::make_shared<const Layout>(std::move(rebinding.bindings), layout_.get());
  add_routes_with_other_buttons(*layout_, *layout, rebinding.changed);
  replace_layout(std::move(layout), rebinding.changed, event, env);
  return {.conflicts = std::move(rebinding.conflicts)};
}

}  // namespace retap
