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

}  // namespace

// ---- Changes of bindings, contexts, devices and focus ----

Player::Player(std::shared_ptr<const Layout> layout)
    : layout_(std::move(layout)),
      reach_(*layout_),
      buttons_(layout_->buttons.size()),
      thresholds_(*layout_),
      sequences_(*layout_),
      chords_(*layout_),
      singles_(*layout_),
      sweeps_(layout_->routes.size()),
      actions_(*layout_),
      axes_(*layout_) {
  for (const RouteId id : layout_->rotations) sweeps_[id] = Sweep(layout_->source<Rotation>(id));
}

/// `layout` differs only in the bindings that are `changed`, and in any that it adds at the end.
void Player::adopt(std::shared_ptr<const Layout> layout, std::span<const RouteId> changed,
                   EventId cause, const Turn& turn) {
  for (const RouteId id : changed) {
    withdraw(id, cause, turn);
    axes_.rest(id, turn.moment.now);
    reach_.retire(id);
  }
  settle_waiting(turn);

  layout_ = std::move(layout);
  buttons_.resize(layout_->buttons.size());
  thresholds_.extend(*layout_, grid_start_);
  sequences_.extend(*layout_);
  chords_.extend(*layout_);
  singles_.extend(*layout_);
  actions_.extend(*layout_);
  for (const RouteId id : changed) axes_.rebuild(id, *layout_, grid_start_);
  for (auto id = static_cast<RouteId>(sweeps_.size()); id < std::ssize(layout_->routes); ++id) {
    const bool turns = route(id).form == Form::rotation;
    sweeps_.push_back(turns ? Sweep(layout_->source<Rotation>(id)) : Sweep());
  }
  for (const RouteId id : changed) reach_.retire(id);

  // A button that no binding has now, or not on that device, will never hear its release.
  for (ButtonId button = 0; button < std::ssize(buttons_); ++button) {
    const DeviceSet holders = buttons_[button].holders;
    buttons_[button].holders &= layout_->buttons[button].devices;
    if (holders != 0 && buttons_[button].holders == 0) withdraw_button(button, cause, turn);
  }
  reroute(cause, turn);
  catch_up(turn);
}

void Player::follow_switches(const Turn& turn) {
  BoundedList<Start>& starts = actions_.switching_starts();
  if (starts.empty()) return;
  const EventId cause = reach_.follow(*layout_, starts);
  starts.clear();
  if (cause != EventId::none) reroute(cause, turn);
}

void Player::reroute(EventId cause, const Turn& turn) {
  reach_.update(*layout_, next_press_);
  ignore_earlier_pulls();
  const auto lost = [this](RouteId id) {
    return reach_.was_live(id) && !reach_.live(id) && !is_axis(route(id).form);
  };
  const auto routes = static_cast<RouteId>(layout_->routes.size());
  for (RouteId id = 0; id < routes; ++id) {
    const RouteId heir = lost(id) ? heir_of(id) : kNoId;
    if (heir != kNoId) hand_over(id, heir);
  }
  check_buffered(turn);
  for (RouteId id = 0; id < routes; ++id) {
    const ActionId held = actions_.grip(id);
    if (lost(id) || (held != ActionId::none && !reach_.enabled(held))) withdraw(id, cause, turn);
  }
  axes_.refresh(axis_scene(turn));
}

/// A trigger whose filter is still rising was pulled before its binding came within reach. It is
/// held from before, unless a binding that has just left led from it to the same action.
void Player::ignore_earlier_pulls() {
  for (const ButtonId button : thresholds_.filtered()) {
    const RouteId id = layout_->buttons[button].filtered_by;
    if (!reach_.live(id) || reach_.was_live(id)) continue;
    bool inherits = false;
    layout_->for_each_use(layout_->buttons[button].control, [&](const Use& use) {
      const bool lost = reach_.was_live(use.route) && !reach_.live(use.route);
      inherits =
          inherits || (lost && !is_axis(route(use.route).form) &&
                       actions_.grip(use.route) == ActionId::none && heir_of(use.route) == id);
    });
    if (!inherits) thresholds_.ignore_pull(button);
  }
}

/// The binding within reach, if any, by which the same controls lead to the same action.
RouteId Player::heir_of(RouteId lost) const {
  const Route& old = route(lost);
  const ActionId held = actions_.grip(lost);
  const auto holds_plainly = [](Form form) { return form == Form::direct || form == Form::hold; };
  const auto rank = [&](RouteId id) { return std::pair(route(id).form != old.form, id); };

  RouteId heir = kNoId;
  for (const ActionId action : old.actions) {
    if (!reach_.enabled(action) || (held != ActionId::none && action != held)) continue;
    for (const RouteId id : layout_->rules[index_of(action)].routes) {
      const Form form = route(id).form;
      const bool alike = form == old.form ||
                         (held != ActionId::none && holds_plainly(old.form) && holds_plainly(form));
      if (alike && (heir == kNoId || rank(id) < rank(heir)) && reach_.live(id) &&
          layout_->same_controls(lost, id)) {
        heir = id;
      }
    }
  }
  return heir;
}

void Player::hand_over(RouteId from, RouteId to) {
  const bool still_held = all_down(buttons_, route(to).holders());
  const ActionId held = actions_.grip(from);
  const bool has_room = actions_.grip(to) == ActionId::none || actions_.grip(to) == held;
  if (held != ActionId::none && still_held && has_room) actions_.hand_over(from, to);
  if (actions_.buffered() != nullptr && actions_.buffered()->route == from) {
    actions_.move_buffered(to, still_held);
  }

  // A binding that was within reach all along has followed these presses itself.
  if (reach_.was_live(to) || route(from).form != route(to).form) return;
  reach_.inherit(from, to);
  singles_.hand_over(from, to, still_held);
  chords_.hand_over(from, to);
  chords_.set_formed(to, chords_.formed(to) && still_held);
  if (route(from).steps == route(to).steps) sequences_.hand_over(from, to);
  if (route(to).form == Form::rotation && still_held) sweeps_[to].continue_from(sweeps_[from]);
}

void Player::check_buffered(const Turn& turn) {
  const Request* buffered = actions_.buffered();
  if (buffered == nullptr) return;
  const Access access = reach_.access(*layout_, buffered->route);
  if (access == Access::live && actions_.buffered_can_start(scene(turn))) return;
  actions_.drop(access < Access::disabled ? DropReason::shadowed : DropReason::disabled, *buffered,
                scene(turn));
  actions_.forget_buffered();
}

/// Cancels what the binding holds, and forgets all that it was waiting for.
void Player::withdraw(RouteId id, EventId cause, const Turn& turn) {
  actions_.cancel(id, cause, turn.moment);
  if (actions_.buffered() != nullptr && actions_.buffered()->route == id)
    actions_.forget_buffered();
  singles_.forget(id);
  chords_.set_formed(id, false);
  sequences_.forget(id);
  sweeps_[id].forget();
}

/// The button is up, without a release.
void Player::withdraw_button(ButtonId button, EventId cause, const Turn& turn) {
  chords_.stop_waiting(button, *layout_);
  buttons_[button] = {};
  for (const RouteId id : routes_of(button)) {
    if (is_axis(route(id).form)) {
      axes_.rest(id, turn.moment.now);
    } else if (among(route(id).holders(), button)) {
      withdraw(id, cause, turn);
    }
  }
}

void Player::lose_device(DeviceId device, EventId cause, const Turn& turn) {
  const auto is_on_device = [&](const ControlRef& control) {
    return control.device.kind == device.kind &&
           has_device(layout_->devices_for(control.device), device);
  };
  if (actions_.buffered() != nullptr && actions_.buffered()->control.device == device) {
    actions_.forget_buffered();
  }
  thresholds_.forget(device, *layout_);
  for (ButtonId button = 0; button < std::ssize(buttons_); ++button) {
    if (layout_->buttons[button].control.device.kind != device.kind) continue;
    if (buttons_[button].holders == device_bit(device)) withdraw_button(button, cause, turn);
    set_device(buttons_[button].holders, device, false);
  }
  for (RouteId id = 0; id < std::ssize(layout_->routes); ++id) {
    if (std::ranges::none_of(route(id).members, is_on_device, &Member::control)) continue;
    if (route(id).form == Form::taps) singles_.forget(id);
    sequences_.forget(id);
    axes_.rest(id, turn.moment.now);
  }
  axes_.refresh(axis_scene(turn));
  finish(turn);
}

void Player::lose_focus(const Turn& turn) {
  for (RouteId id = 0; id < std::ssize(layout_->routes); ++id) withdraw(id, EventId::none, turn);
  for (ButtonId button = 0; button < std::ssize(buttons_); ++button) {
    withdraw_button(button, EventId::none, turn);
  }
  axes_.refresh(axis_scene(turn));
  finish(turn);
}

void Player::regain_focus(const Turn& turn) {
  thresholds_.hasten_presses(turn.moment.now);
  catch_up(turn);
}

void Player::latch(ButtonId button, const Turn& turn) {
  const ControlRef& control = layout_->buttons[button].control;
  const DeviceKind kind = control.device.kind;
  const Devices& devices = turn.hands.devices;
  ButtonState& state = buttons_[button];
  for_each_device(
      kind, turn.hands.of(kind) & layout_->buttons[button].devices, [&](DeviceId device) {
        const bool down = is_digital(control)
                              ? has_device(devices[control.parts[0]].held, device)
                              : thresholds_.latch(button, device, devices[device].axes, view(turn));
        if (!down) return;
        if (state.holders == 0) state = {.press = {button, on_device(control, device)}};
        set_device(state.holders, device, true);
      });
}

void Player::catch_up(const Turn& turn) {
  for (ButtonId button = 0; turn.focused && button < std::ssize(buttons_); ++button) {
    latch(button, turn);
  }
  axes_.refresh(axis_scene(turn));
  finish(turn);
}

// ---- Commands. Each helper returns why it refuses, or nothing ----

CommandResult Player::obey(const Command& command, const Turn& turn) {
  CommandResult result;
  switch (command.kind) {
    case CommandKind::push:
    case CommandKind::pop:
      result.refusal = change_stack(command, turn);
      break;
    case CommandKind::tag:
    case CommandKind::untag:
      result.refusal = change_tag(command, turn);
      break;
    case CommandKind::disable:
    case CommandKind::enable:
      result.refusal = change_disabled(command, turn);
      break;
    case CommandKind::rebind:
      result = rebind(command, turn);
      break;
    case CommandKind::assign:
      break;
  }
  finish(turn);
  return result;
}

std::string Player::change_stack(const Command& command, const Turn& turn) {
  const ContextId context = find_name(layout_->context_ids, command.name);
  if (context == kNoId) return unknown_name("context", command.name, layout_->context_ids);
  if (command.kind == CommandKind::push && !reach_.push(context)) {
    return "cannot push " + in_quotes(command.name) + for_player(command) + ": the stack has " +
           std::to_string(Reach::kMostPushes) +
           " contexts more than at the start; is a pop missing?";
  }
  if (command.kind == CommandKind::pop && !reach_.pop(context)) {
    return "cannot pop " + in_quotes(command.name) + for_player(command) +
           ": it is not on the stack";
  }
  reroute(EventId::none, turn);
  return {};
}

std::string Player::change_tag(const Command& command, const Turn& turn) {
  const TagId tag = find_name(layout_->tag_ids, command.name);
  if (tag == kNoId) return unknown_name("tag", command.name, layout_->tag_ids);
  actions_.set_tag(tag, command.kind == CommandKind::tag, scene(turn));
  return {};
}

std::string Player::change_disabled(const Command& command, const Turn& turn) {
  const std::string& name = command.name;
  const int change = command.kind == CommandKind::disable ? 1 : -1;
  bool counted = false;
  if (name == "all") {
    counted = reach_.count_all(change);
  } else if (const int action = find_name(layout_->action_ids, name); action != kNoId) {
    counted = reach_.count(ActionId{action}, change);
  } else if (const std::optional<ControlRef> control = parse_control(name)) {
    counted = reach_.count(*control, change);
  } else if (name.find('.') != std::string::npos) {
    return unknown_control(name);
  } else {
    NameTable names = layout_->action_ids;
    names.emplace("all", kNoId);
    return unknown_name("action", name, names);
  }

  if (counted) {
    reroute(EventId::none, turn);
    return {};
  }
  if (change < 0) {
    return "cannot enable " + in_quotes(name) + for_player(command) + ": it is not disabled";
  }
  return "cannot disable " + in_quotes(name) + for_player(command) + ": at most " +
         std::to_string(Reach::kMostDisabledControls) + " controls can be disabled at once";
}

CommandResult Player::rebind(const Command& command, const Turn& turn) {
  Rebinding rebinding;
  try {
    rebinding = rebound(*layout_, command);
  } catch (const Error& error) {
    return {"cannot rebind " + in_quotes(command.name) + " to " + command.to + ": " +
            error.cause()};
  }
  const auto announce = [&](EventKind kind, const std::string& action, EventId cause) {
    return turn.moment.emit({.cause = cause,
                             .time = turn.moment.now,
                             .kind = kind,
                             .action = ActionId{find_name(layout_->action_ids, action)},
                             .control = *parse_control(command.to)});
  };
  const EventId event = announce(EventKind::rebind, command.name, EventId::none);
  for (const std::string& other : rebinding.conflicts) announce(EventKind::conflict, other, event);
  adopt(std::make_shared<const Layout>(std::move(rebinding.bindings), layout_.get()),
        rebinding.changed, event, turn);
  return {.conflicts = std::move(rebinding.conflicts)};
}

}  // namespace retap
