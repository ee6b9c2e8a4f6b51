// The way to a player's buttons from controls that have no threshold: a device's own buttons, a
// d-pad's directions and a wheel's notches. All pass through the debouncer.

#include <algorithm>
#include <cstdlib>

#include "player/player.hpp"

namespace retap {
namespace {

/// Calls `visit(ButtonId)` for each button that a digital control is. Returns whether there is any.
template <typename Visit>
bool for_each_button(const Layout& layout, const ControlRef& control, Visit visit) {
  const auto found = layout.digital_buttons.find(control.parts[0]);
  if (found == layout.digital_buttons.end()) return false;
  bool any = false;
  for (const ButtonId button : found->second) {
    if (!has_device(layout.buttons[button].devices, control.device)) continue;
    visit(button);
    any = true;
  }
  return any;
}

ControlRef control_of(const Dpad& dpad, const Direction& direction) {
  return {direction.device, dpad.control.parts, dpad.control.count, direction.sector};
}

}  // namespace

// ---- A device's own buttons ----

void Player::press(const ControlRef& control, EventId event, Micros device_time,
                   const PlayerEnv& env) {
  dpads_.on_press(control, *layout_);
  const auto press_as = [&](ButtonId button) {
    close_switch({button, control, event, env.now()}, device_time, env);
  };
  if (!for_each_button(*layout_, control, press_as))
    press_button({kNoId, control, event, env.now()}, env);
  end_step(env);
}

void Player::release(const ControlRef& control, EventId event, Micros device_time,
                     const PlayerEnv& env) {
  for_each_button(*layout_, control, [&](ButtonId button) {
    open_switch(button, control.device, event, device_time, env);
  });
  end_step(env);
}

// ---- Debouncing ----

void Player::close_switch(const Press& press, Micros device_time, const PlayerEnv& env) {
  const ButtonId button = press.button;
  const std::optional<Debouncer::Release> held_back = debouncer_.take(button);
  if (!debouncer_.is_bounce(button, device_time)) {
    if (held_back) release_button(button, held_back->device, held_back->event, env);
    return press_button(press, env);
  }
  ButtonState& state = buttons_[button];
  // A sampler can deliver a bounce after its release has counted. It is then latched.
  if (state.holders == 0) state = {.press = press};
  if (held_back) set_device(state.holders, held_back->device, false);
  set_device(state.holders, press.control.device, true);
  if (!held_back) update_axes(button, env);
}

void Player::open_switch(ButtonId button, DeviceId device, EventId event, Micros device_time,
                         const PlayerEnv& env) {
  const Micros debounce = layout_->buttons[button].debounce;
  if (debounce == Micros{} || buttons_[button].holders != device_bit(device))
    return release_button(button, device, event, env);
  debouncer_.hold_back(button, {device, event, env.now() + debounce});
  debouncer_.bounces_until(button, device_time + debounce);
}

void Player::release_debounced(const PlayerEnv& env) {
  for (const ButtonId button : layout_->debounced) {
    if (!debouncer_.is_due(button, env.now())) continue;
    const Debouncer::Release release = *debouncer_.take(button);
    release_button(button, release.device, release.event, env);
  }
}

// ---- D-pads ----

void Player::read_dpads(EventId event, Micros device_time, const PlayerEnv& env) {
  for (std::size_t dpad = 0; dpad < layout_->dpads.size(); ++dpad) {
    const Direction direction = dpads_.read(dpad, env.devices, *layout_);
    if (direction.sector == dpads_.current(dpad).sector) continue;
    leave_direction(dpad, event, device_time, env);
    enter_direction(dpad, direction, device_time, env);
  }
  end_step(env);
}

void Player::leave_direction(std::size_t dpad, EventId event, Micros device_time,
                             const PlayerEnv& env) {
  const Direction left = dpads_.current(dpad);
  if (left.press != EventId::none) {
    event = env.events.emit({.cause = left.press,
                             .time = device_time,
                             .kind = EventKind::release,
                             .control = control_of(layout_->dpads[dpad], left)});
  }
  for (const ButtonId button : layout_->dpads[dpad].buttons) {
    if (layout_->buttons[button].control.sector == left.sector)
      open_switch(button, left.device, event, device_time, env);
  }
}

void Player::enter_direction(std::size_t dpad, Direction direction, Micros device_time,
                             const PlayerEnv& env) {
  const ControlRef control = control_of(layout_->dpads[dpad], direction);
  for (const ButtonId button : layout_->dpads[dpad].buttons) {
    if (layout_->buttons[button].control.sector != direction.sector) continue;
    if (direction.press == EventId::none) {
      direction.press =
          env.events.emit({.time = device_time, .kind = EventKind::press, .control = control});
    }
    close_switch({button, control, direction.press, env.now()}, device_time, env);
  }
  dpads_.current(dpad) = direction;
}

/// After a change of devices, focus or bindings. A direction that comes of that starts nothing.
void Player::latch_dpads(EventId cause, const PlayerEnv& env) {
  for (std::size_t id = 0; id < layout_->dpads.size(); ++id) {
    const Dpad& dpad = layout_->dpads[id];
    const Direction before = dpads_.current(id);
    Direction now = dpads_.read(id, env.devices, *layout_);
    const bool stays = now.sector == before.sector;
    if (stays && now.device == before.device) now = before;
    dpads_.current(id) = now;
    for (const ButtonId button : dpad.buttons) {
      const std::optional<Sector>& sector = layout_->buttons[button].control.sector;
      if (!stays && sector == before.sector) cancel_button(button, cause, env);
      if (sector != now.sector) continue;
      ButtonState& state = buttons_[button];
      if (state.holders == 0) state = {.press = {button, control_of(dpad, now)}};
      state.holders = device_bit(now.device);
      debouncer_.take(button);
    }
  }
}

// ---- The wheel ----

void Player::turn_wheel(const AxisReport& report, const PlayerEnv& env) {
  ControlRef notch{report.device, {Control::mouse_wheelx, Control::mouse_wheely}, 2};
  const Reading movement = report.axes.read(notch, false);
  constexpr std::array<std::array<Sector, 2>, 2> kSectors{
      {{Sector::left, Sector::right}, {Sector::down, Sector::up}}};
  for (std::size_t axis = 0; axis < notches_.size(); ++axis) {
    const int count = notches_[axis].add(movement[axis]);
    notch.sector = kSectors[axis][count > 0 ? 1 : 0];
    for (int left = std::abs(count); left > 0; --left) press_notch(notch, report.device_time, env);
  }
}

void Player::press_notch(const ControlRef& notch, Micros device_time, const PlayerEnv& env) {
  const auto reads_it = [&](ButtonId id) {
    const Button& button = layout_->buttons[id];
    return button.control.sector == notch.sector && has_device(button.devices, notch.device);
  };
  if (std::ranges::none_of(layout_->notches, reads_it)) return;

  const EventId press =
      env.events.emit({.time = device_time, .kind = EventKind::press, .control = notch});
  for (const ButtonId button : layout_->notches) {
    if (env.focused && reads_it(button))
      close_switch({button, notch, press, env.now()}, device_time, env);
  }
  const EventId release = env.events.emit(
      {.cause = press, .time = device_time, .kind = EventKind::release, .control = notch});
  for (const ButtonId button : layout_->notches) {
    if (reads_it(button)) open_switch(button, notch.device, release, device_time, env);
  }
  end_step(env);
}

}  // namespace retap
