// Axes as they arrive: to the axis actions, and through thresholds to buttons and rotations.

#include "player/player.hpp"

namespace retap {

void Player::move(const AxisReport& report, const Turn& turn) {
  axes_.on_report(report, axis_scene(turn));
  const BoundedList<Crossing>& crossings = thresholds_.read(report, view(turn));
  if (!crossings.empty())
    cross(crossings, report.device, report.device_time, report.axes.superseded, turn);
  for (const RouteId id : layout_->rotations) {
    const ControlRef& stick = route(id).members.front().control;
    const AxisSet axes = axes_of(stick);
    if (stick.device.kind == report.device.kind && (axes & report.changed) != 0 &&
        (axes & report.axes.superseded) == 0) {
      sweep(id, report.device, turn);
    }
  }
}

void Player::latch_axes(const AxisReport& report, const Turn& turn) {
  for (const int id : layout_->watches_by_kind[index_of(report.device.kind)]) {
    const Watch& watch = layout_->watches[id];
    if ((watch.axes & report.changed) == 0) continue;
    for (const ButtonId button : watch.buttons) latch(button, turn);
  }
  axes_.refresh(axis_scene(turn));
  finish(turn);
}

void Player::find_calm(DeviceId device, const Turn& turn) {
  calm_.emplace(device);
  thresholds_.limit(*calm_, turn.hands.devices[device].axes, view(turn));
  axes_.limit(*calm_, turn.hands);
}

/// Releases come first, so that a stick leaves one sector before it enters the next.
void Player::cross(const BoundedList<Crossing>& crossings, DeviceId device, Micros device_time,
                   AxisSet superseded, const Turn& turn) {
  const auto control_of = [&](const Crossing& crossing) {
    return on_device(layout_->watches[crossing.watch].control, device);
  };
  for (const Crossing& crossing : crossings) {
    if (!crossing.reported) {
      thresholds_.report(crossing, control_of(crossing), device_time, *layout_, turn.moment);
    }
  }
  for (const Crossing& crossing : crossings) {
    if (!crossing.seen) {
      release_button(crossing.button, device, thresholds_.log(crossing.watch).last_event(), turn);
    }
  }
  for (const Crossing& crossing : crossings) {
    const ControlRef control = control_of(crossing);
    if (crossing.reported)
      thresholds_.report(crossing, control, device_time, *layout_, turn.moment);
    cross_down(crossing, control, (axes_of(control) & superseded) != 0, turn);
  }
  finish(turn);
}

void Player::cross_down(const Crossing& crossing, const ControlRef& control, bool superseded,
                        const Turn& turn) {
  PressLog& log = thresholds_.log(crossing.watch);
  if (!turn.focused || !layout_->buttons[crossing.button].is_press) log.settle(control.device);
  if (!turn.focused || superseded || !crossing.seen) return;
  if (has_device(buttons_[crossing.button].holders, control.device)) {
    return log.lose(control, turn.moment);
  }
  log.settle(control.device);
  const Press press{crossing.button, control, log.last_press(), turn.moment.now};
  if (thresholds_.is_pull_ignored(crossing.button)) {
    buttons_[crossing.button] = {device_bit(control.device), press};
  } else {
    press_button(press, turn);
  }
}

void Player::sweep(RouteId id, DeviceId device, const Turn& turn) {
  const ButtonId stick = route(id).holders().front();
  const Press& push = buttons_[stick].press;
  if (!reach_.live(id) || !has_device(buttons_[stick].holders, device) ||
      push.control.device != device) {
    return;
  }
  const Reading reading = thresholds_.reading(stick, turn.hands.devices[device].axes, *layout_);
  if (!sweeps_[id].move(reading[0], reading[1], turn.moment.now)) return;
  fire({id, push.event, push.control, true}, turn);
  finish(turn);
}

void Player::read_filtered_button(ButtonId button, const Turn& turn) {
  const DeviceId device = thresholds_.last_device(button);
  if (!has_device(turn.hands.of(device.kind), device)) return;
  const BoundedList<Crossing>& crossings = thresholds_.read_filtered(button, view(turn));
  if (!crossings.empty()) {
    cross(crossings, device, thresholds_.device_time_of(crossings.front(), turn.moment.now), 0,
          turn);
  }
  const RouteId filtered_by = layout_->buttons[button].filtered_by;
  if (route(filtered_by).form == Form::rotation) sweep(filtered_by, device, turn);
}

}  // namespace retap
