#include "actions/axis_actions.hpp"

#include <algorithm>
#include <optional>

#include "gestures/modifiers.hpp"
#include "support/fixed_math.hpp"

namespace retap {
namespace {

/// When each of an axis's two buttons was pressed, if it is down.
struct Sides {
  std::optional<PressSerial> negative;
  std::optional<PressSerial> positive;

  [[nodiscard]] int direction(Opposite opposite) const {
    if (!negative || !positive) return (positive ? 1 : 0) - (negative ? 1 : 0);
    return resolve_opposite(opposite, positive >= negative ? 1 : -1);
  }
};

/// The position that the buttons of a `button_axis` binding give. Its length is at most 1.
Reading read_composite(RouteId route, const GestureView& view) {
  std::array<Sides, 2> axes;
  const std::vector<Member>& members = view.layout.routes[route].members;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const ButtonState& button = view.buttons[members[i].button];
    const bool hidden = view.contexts.live(route) && !view.contexts.member_live(route, i);
    if (button.holders == 0 || hidden ||
        is_outranked(route, members[i].control, button.press.serial, view)) {
      continue;
    }
    Sides& sides = axes[members[i].axis];
    (members[i].sign < 0 ? sides.negative : sides.positive) = button.press.serial;
  }

  const auto* composite = std::get_if<Composite>(&view.layout.bindings.bindings[route].source);
  const Opposite opposite = composite != nullptr ? composite->opposite : Opposite::neutral;
  const Opposite upright =
      composite != nullptr ? composite->opposite_y.value_or(opposite) : opposite;
  // On an action of one axis, up and down are the first axis.
  const bool is_upright = composite != nullptr && !composite->left && !composite->right;
  const int x = axes[0].direction(is_upright ? upright : opposite);
  const int y = axes[1].direction(upright);
  constexpr std::int64_t kDiagonal = 707'106;
  const std::int64_t level = x != 0 && y != 0 ? kDiagonal : Fixed::kOne;
  return {Fixed{x * level}, Fixed{y * level}};
}

void add_to(Axes& total, const Axes& movement) {
  for (std::size_t i = 0; i < total.size(); ++i) {
    total[i].millionths = saturate(total[i].millionths + movement[i].millionths);
  }
}

/// Filters such as a clamp move a control that is at rest, but never one that is not there.
bool is_plugged(RouteId route, const AxisActions::Env& env) {
  const Layout& layout = env.view.layout;
  return std::ranges::any_of(layout.routes[route].members, [&](const Member& member) {
    const DeviceId named = member.control.device;
    return (env.devices.of(named.kind) & layout.devices_for(named)) != 0;
  });
}

/// The members that contexts and modifiers leave to the binding.
unsigned usable_members(RouteId route, const GestureView& view) {
  if (!has_modifiers_down(route, kAnyPress, view)) return 0;
  unsigned members = view.contexts.live_members(route);
  const Route& own = view.layout.routes[route];
  for (std::size_t i = 0; own.form == Form::analog_axis && i < own.members.size(); ++i) {
    if (is_outranked(route, own.members[i].control, kAnyPress, view)) members &= ~(1U << i);
  }
  return members;
}

}  // namespace

AxisActions::AxisActions(const Layout& layout) : actions_(layout.action_ids.size()) {
  for (RouteId route = 0; route < std::ssize(layout.routes); ++route) add_binding(route, layout);
  for (const ActionId action : axis_actions_) find_competitors(actions_[index_of(action)], layout);
}

AxisActions::AxisBinding AxisActions::make_binding(RouteId route, const Layout& layout) {
  const Binding& binding = layout.bindings.bindings[route];
  const ActionId action = layout.routes[route].actions.front();
  if (layout.routes[route].form == Form::button_axis) {
    const auto parts = static_cast<int>(layout.bindings.actions[index_of(action)].type);
    return {route, action, FilterChain(binding, ControlType::button, parts)};
  }
  const ControlRef& control = layout.source<Direct>(route).control;
  const ControlType type = control_type(control.parts[0]);
  return {.route = route,
          .action = action,
          .filters = FilterChain(binding, type, control.count),
          .control = control,
          .axes = axes_of(control),
          .devices = layout.devices_for(control.device),
          .raw = binding.raw,
          .relative = type == ControlType::relative};
}

void AxisActions::rebuild(RouteId route, const Layout& layout, Micros grid_start) {
  add_binding(route, layout);
  if (index_of_route_[route] == kNoId) return;
  AxisBinding& axis = bindings_[index_of_route_[route]];
  if (grid_start != kFirstGridStart) axis.filters.restart(grid_start);
  find_competitors(actions_[index_of(axis.action)], layout);
}

void AxisActions::add_binding(RouteId route, const Layout& layout) {
  index_of_route_.resize(layout.routes.size(), kNoId);
  if (!is_axis(layout.routes[route].form)) return;
  const ActionId id = layout.routes[route].actions.front();
  State& action = actions_[index_of(id)];
  int& index = index_of_route_[route];
  if (index != kNoId) {
    bindings_[index] = make_binding(route, layout);
  } else {
    index = static_cast<int>(bindings_.size());
    bindings_.push_back(make_binding(route, layout));
    if (action.bindings.empty()) axis_actions_.push_back(id);
    action.bindings.push_back(index);
  }
  action.relative = bindings_[index].filters.gives_movement();
}

void AxisActions::find_competitors(const State& action, const Layout& layout) {
  const auto has_speed = [&](int axis) {
    return layout.bindings.bindings[bindings_[axis].route].speed.has_value();
  };
  const bool compete = std::ranges::count_if(action.bindings, has_speed) > 1;
  for (const int axis : action.bindings) bindings_[axis].competes = compete && has_speed(axis);
  any_compete_ = any_compete_ || compete;
}

void AxisActions::apply(AxisBinding& axis, Reading reading, Micros now) {
  if (axis.live_members == 0 && axis.filters.gives_movement()) return;
  if (axis.competes) collect_before(axis, now);
  for (std::size_t part = 0; axis.live_members != 0 && part < axis.control.count; ++part) {
    if (((axis.live_members >> part) & 1U) == 0) reading[part] = {};
  }
  axis.filters.apply(now, reading);
}

/// Of several devices that one player has, the one that is pushed furthest.
Reading AxisActions::read_devices(const AxisBinding& axis, const PlayerDevices& devices) {
  const DeviceKind kind = axis.control.device.kind;
  std::optional<Reading> furthest;
  for_each_device(kind, devices.of(kind) & axis.devices, [&](DeviceId device) {
    const Reading reading = devices.all[device].axes.read(axis.control, axis.raw);
    if (!furthest || length(reading) > length(*furthest)) furthest = reading;
  });
  return furthest.value_or(Reading{});
}

void AxisActions::on_report(const AxisReport& report, const Env& env) {
  const DeviceKind kind = report.device.kind;
  const bool alone = env.devices.of(kind) == device_bit(report.device);
  for (AxisBinding& axis : bindings_) {
    if ((axis.axes & report.changed) == 0 || !axis.reads(report.device) ||
        (axis.axes & report.axes.superseded) != 0) {
      continue;
    }
    apply(axis,
          alone || axis.relative ? report.axes.read(axis.control, axis.raw)
                                 : read_devices(axis, env.devices),
          env.view.now);
  }
}

void AxisActions::limit(QuietRanges& quiet, const PlayerDevices& devices) const {
  const DeviceId device = quiet.device();
  for (const AxisBinding& axis : bindings_) {
    if (!axis.reads(device)) continue;
    // The infrared pointer holds its last good output, so it must never see half a report.
    const bool is_camera = axis.control.count == 4;
    const bool is_shared = (devices.of(device.kind) & axis.devices) != device_bit(device);
    if (axis.raw || axis.competes || is_camera || is_shared) {
      quiet.exclude(axis.axes);
    } else if (axis.filters.is_batchable()) {
      quiet.limit(axis.axes, -kSmallLevel, kSmallLevel);
    }
  }
}

void AxisActions::apply_batch(DeviceId device, const AxisBatch& batch) {
  for (AxisBinding& axis : bindings_) {
    if ((axis.axes & batch.changed) == 0 || !axis.reads(device)) continue;
    const bool half_hidden = std::has_single_bit(axis.live_members);
    if (half_hidden || !axis.filters.apply_batch(batch, std::countr_zero(axis.axes))) {
      apply_each(axis, batch);
    }
  }
}

void AxisActions::apply_each(AxisBinding& axis, const AxisBatch& batch) {
  const int first = std::countr_zero(axis.axes);
  Reading reading{};
  std::copy_n(batch.start.begin() + first, axis.control.count, reading.begin());
  for (const AxisBatch::Report& report : batch.reports) {
    if ((report.changed & axis.axes) == 0) continue;
    for (int part = 0; part < axis.control.count; ++part) {
      if (((report.changed >> (first + part)) & 1U) != 0)
        reading[part] = {report.values[first + part]};
    }
    apply(axis, reading, report.time);
  }
}

void AxisActions::reread(AxisBinding& axis, const Env& env) {
  if (axis.relative) return;
  apply(axis,
        axis.axes == 0 ? read_composite(axis.route, env.view) : read_devices(axis, env.devices),
        env.view.now);
}

void AxisActions::on_button(ButtonId button, const Env& env) {
  for (const RouteId route : env.view.layout.buttons[button].routes) {
    if (index_of_route_[route] != kNoId) reread(bindings_[index_of_route_[route]], env);
  }
}

void AxisActions::refresh(const Env& env) {
  for (AxisBinding& axis : bindings_) {
    const bool available = env.focused && is_plugged(axis.route, env);
    const unsigned members = available ? usable_members(axis.route, env.view) : 0;
    const bool leaves = members == 0 && axis.live_members != 0;
    if (leaves && axis.filters.gives_movement()) reset(axis.route, env.view.now);
    axis.live_members = members;
    axis.devices = env.view.layout.devices_for(axis.control.device);
    reread(axis, env);
  }
}

void AxisActions::reset(RouteId route, Micros now) {
  if (index_of_route_[route] == kNoId) return;
  AxisBinding& axis = bindings_[index_of_route_[route]];
  collect_before(axis, now);
  axis.filters.reset();
}

const AxisActions::AxisBinding* AxisActions::most_deflected(const State& action) const {
  const AxisBinding* most = nullptr;
  for (const int index : action.bindings) {
    const AxisBinding& axis = bindings_[index];
    if (axis.live_members == 0 || axis.relative) continue;
    // Most are at rest, and a length takes a square root.
    const Axes position = axis.filters.position();
    if (most == nullptr ||
        (position != Axes{} && length(position) > length(most->filters.position()))) {
      most = &axis;
    }
  }
  return most;
}

/// Once an instant is enough, since only a relative control moves between ticks.
void AxisActions::collect_before(const AxisBinding& axis, Micros now) {
  State& action = actions_[index_of(axis.action)];
  if (axis.relative || action.collected != now - Micros{1}) collect(action, now - Micros{1});
}

void AxisActions::collect(State& action, Micros time) {
  action.collected = time;
  for (const int index : action.bindings) bindings_[index].filters.run_to(time);
  if (!action.relative) return;
  const AxisBinding* winner = most_deflected(action);
  for (const int index : action.bindings) {
    AxisBinding& axis = bindings_[index];
    const Axes movement = axis.filters.take_movement();
    if (!axis.competes || &axis == winner) add_to(action.total, movement);
  }
}

void AxisActions::run_to(Micros time) {
  collected_ = time;
  for (const ActionId action : axis_actions_) collect(actions_[index_of(action)], time);
}

bool AxisActions::steady() const {
  return !any_compete_ || std::ranges::all_of(bindings_, [](const AxisBinding& axis) {
    return !axis.competes || axis.filters.steady();
  });
}

void AxisActions::deliver(Micros frame_length) {
  for (AxisBinding& axis : bindings_) axis.filters.tick_frame(frame_length);
  for (const ActionId id : axis_actions_) {
    State& action = actions_[index_of(id)];
    if (!action.relative) continue;
    collect(action, collected_);
    for (std::size_t i = 0; i < action.total.size(); ++i) {
      action.delivered[i] = action.total[i] - action.at_delivery[i];
    }
    action.at_delivery = action.total;
  }
}

void AxisActions::restart_filters(Micros time) {
  for (AxisBinding& axis : bindings_) axis.filters.restart(time);
  run_to(time);
}

Axes AxisActions::value(ActionId action) const {
  const State& state = actions_[index_of(action)];
  if (state.relative) return state.delivered;
  const AxisBinding* winner = most_deflected(state);
  return winner != nullptr ? winner->filters.position() : Axes{};
}

}  // namespace retap
