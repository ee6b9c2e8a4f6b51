#include "actions/axis_actions.hpp"

#include <algorithm>
#include <optional>

#include "support/fixed_math.hpp"

namespace retap {
namespace {

/// When each of an axis's two buttons was pressed, if it is down.
struct Sides {
  std::optional<Serial> negative;
  std::optional<Serial> positive;

  [[nodiscard]] int direction(Opposite opposite) const {
    if (!negative || !positive) return (positive ? 1 : 0) - (negative ? 1 : 0);
    switch (opposite) {
      case Opposite::last:
        return positive >= negative ? 1 : -1;
      case Opposite::first:
        return positive < negative ? 1 : -1;
      case Opposite::positive:
        return 1;
      case Opposite::negative:
        return -1;
      case Opposite::neutral:
        break;
    }
    return 0;
  }
};

/// The position that the buttons of a `button_axis` binding give. Its length is at most 1.
Reading read_composite(RouteId route, const GestureView& view) {
  std::array<Sides, 2> axes;
  const std::vector<Member>& members = view.layout.routes[route].members;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const ButtonState& button = view.buttons[members[i].button];
    const bool hidden = view.reach.live(route) && !view.reach.member_live(route, i);
    if (button.holders == 0 || hidden) continue;
    Sides& sides = axes[members[i].axis];
    (members[i].sign < 0 ? sides.negative : sides.positive) = button.press.serial;
  }

  const auto* composite = std::get_if<Composite>(&view.layout.bindings.bindings[route].source);
  const Opposite opposite = composite != nullptr ? composite->opposite : Opposite::neutral;
  const int x = axes[0].direction(opposite);
  const int y = axes[1].direction(opposite);
  constexpr std::int64_t kDiagonal = 707'106;
  const std::int64_t reach = x != 0 && y != 0 ? kDiagonal : Fixed::kOne;
  return {Fixed{x * reach}, Fixed{y * reach}};
}

void add_to(Axes& total, const Axes& movement) {
  for (std::size_t i = 0; i < total.size(); ++i) {
    total[i].millionths = saturate(total[i].millionths + movement[i].millionths);
  }
}

template <typename Vector>
Fixed deflection(const Vector& vector) {
  return length(vector[0], vector[1], vector[2]);
}

/// Filters such as a clamp move a control that is at rest, but never one that is not there.
bool is_plugged(RouteId route, const AxisActions::Scene& scene) {
  const Layout& layout = scene.view.layout;
  return std::ranges::any_of(layout.routes[route].members, [&](const Member& member) {
    const DeviceId named = member.control.device;
    return (scene.hands.of(named.kind) & layout.devices_for(named)) != 0;
  });
}

}  // namespace

AxisActions::AxisActions(const Layout& layout) : actions_(layout.action_ids.size()) {
  for (RouteId route = 0; route < std::ssize(layout.routes); ++route) place_feed(route, layout);
  for (const ActionId action : axis_actions_) find_rivals(actions_[index_of(action)], layout);
}

AxisActions::Feed AxisActions::make_feed(RouteId route, const Layout& layout) {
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
  place_feed(route, layout);
  if (feed_of_route_[route] == kNoId) return;
  Feed& feed = feeds_[feed_of_route_[route]];
  if (grid_start != kFirstGridStart) feed.filters.restart(grid_start);
  find_rivals(actions_[index_of(feed.action)], layout);
}

void AxisActions::place_feed(RouteId route, const Layout& layout) {
  feed_of_route_.resize(layout.routes.size(), kNoId);
  if (!is_axis(layout.routes[route].form)) return;
  const ActionId id = layout.routes[route].actions.front();
  State& action = actions_[index_of(id)];
  int& index = feed_of_route_[route];
  if (index != kNoId) {
    feeds_[index] = make_feed(route, layout);
  } else {
    index = static_cast<int>(feeds_.size());
    feeds_.push_back(make_feed(route, layout));
    if (action.feeds.empty()) axis_actions_.push_back(id);
    action.feeds.push_back(index);
  }
  action.relative = feeds_[index].filters.gives_movement();
}

void AxisActions::find_rivals(const State& action, const Layout& layout) {
  const auto has_speed = [&](int feed) {
    return layout.bindings.bindings[feeds_[feed].route].speed.has_value();
  };
  const bool rivals = std::ranges::count_if(action.feeds, has_speed) > 1;
  for (const int feed : action.feeds) feeds_[feed].has_rival = rivals && has_speed(feed);
  any_rivals_ = any_rivals_ || rivals;
}

void AxisActions::apply(Feed& feed, Reading reading, Micros now) {
  if (feed.live_members == 0 && feed.filters.gives_movement()) return;
  if (feed.has_rival) collect_before(feed, now);
  for (std::size_t part = 0; feed.live_members != 0 && part < feed.control.count; ++part) {
    if (((feed.live_members >> part) & 1U) == 0) reading[part] = {};
  }
  feed.filters.apply(now, reading);
}

/// Of several devices that one player has, the one that is pushed furthest.
Reading AxisActions::read_devices(const Feed& feed, const Hands& hands) {
  const DeviceKind kind = feed.control.device.kind;
  std::optional<Reading> furthest;
  for_each_device(kind, hands.of(kind) & feed.devices, [&](DeviceId device) {
    const Reading reading = hands.devices[device].axes.read(feed.control, feed.raw);
    if (!furthest || deflection(reading) > deflection(*furthest)) furthest = reading;
  });
  return furthest.value_or(Reading{});
}

void AxisActions::on_report(const AxisReport& report, const Scene& scene) {
  const DeviceKind kind = report.device.kind;
  const bool alone = scene.hands.of(kind) == device_bit(report.device);
  for (Feed& feed : feeds_) {
    if ((feed.axes & report.changed) == 0 || !feed.reads(report.device) ||
        (feed.axes & report.axes.superseded) != 0) {
      continue;
    }
    apply(feed,
          alone || feed.relative ? report.axes.read(feed.control, feed.raw)
                                 : read_devices(feed, scene.hands),
          scene.view.now);
  }
}

void AxisActions::limit(Calm& calm, const Hands& hands) const {
  const DeviceId device = calm.device();
  for (const Feed& feed : feeds_) {
    if (!feed.reads(device)) continue;
    // The infrared pointer holds its last good output, so it must never see half a report.
    const bool is_camera = feed.control.count == 4;
    const bool is_shared = (hands.of(device.kind) & feed.devices) != device_bit(device);
    if (feed.raw || feed.has_rival || is_camera || is_shared) {
      calm.exclude(feed.axes);
    } else if (feed.filters.is_usual()) {
      calm.limit(feed.axes, -kSmallLevel, kSmallLevel);
    }
  }
}

void AxisActions::follow(DeviceId device, const Trail& trail) {
  for (Feed& feed : feeds_) {
    if ((feed.axes & trail.changed) == 0 || !feed.reads(device)) continue;
    const bool half_hidden = std::has_single_bit(feed.live_members);
    if (half_hidden || !feed.filters.follow(trail, std::countr_zero(feed.axes))) {
      follow_singly(feed, trail);
    }
  }
}

void AxisActions::follow_singly(Feed& feed, const Trail& trail) {
  const int first = std::countr_zero(feed.axes);
  Reading reading{};
  std::copy_n(trail.start.begin() + first, feed.control.count, reading.begin());
  for (const Trail::Report& report : trail.reports) {
    if ((report.changed & feed.axes) == 0) continue;
    for (int part = 0; part < feed.control.count; ++part) {
      if (((report.changed >> (first + part)) & 1U) != 0)
        reading[part] = {report.values[first + part]};
    }
    apply(feed, reading, report.time);
  }
}

void AxisActions::reread(Feed& feed, const Scene& scene) {
  if (feed.relative) return;
  apply(feed,
        feed.axes == 0 ? read_composite(feed.route, scene.view) : read_devices(feed, scene.hands),
        scene.view.now);
}

void AxisActions::on_button(ButtonId button, const Scene& scene) {
  for (const RouteId route : scene.view.layout.buttons[button].routes) {
    if (feed_of_route_[route] != kNoId) reread(feeds_[feed_of_route_[route]], scene);
  }
}

void AxisActions::refresh(const Scene& scene) {
  for (Feed& feed : feeds_) {
    const bool heard = scene.focused && is_plugged(feed.route, scene);
    const unsigned members = heard ? scene.view.reach.live_members(feed.route) : 0;
    const bool leaves = members == 0 && feed.live_members != 0;
    if (leaves && feed.filters.gives_movement()) rest(feed.route, scene.view.now);
    feed.live_members = members;
    feed.devices = scene.view.layout.devices_for(feed.control.device);
    reread(feed, scene);
  }
}

void AxisActions::rest(RouteId route, Micros now) {
  if (feed_of_route_[route] == kNoId) return;
  Feed& feed = feeds_[feed_of_route_[route]];
  collect_before(feed, now);
  feed.filters.reset();
}

const AxisActions::Feed* AxisActions::most_deflected(const State& action) const {
  const Feed* most = nullptr;
  for (const int index : action.feeds) {
    const Feed& feed = feeds_[index];
    if (feed.live_members == 0 || feed.relative) continue;
    if (most == nullptr ||
        deflection(feed.filters.position()) > deflection(most->filters.position())) {
      most = &feed;
    }
  }
  return most;
}

/// Once an instant is enough, since only a relative control moves between ticks.
void AxisActions::collect_before(const Feed& feed, Micros now) {
  State& action = actions_[index_of(feed.action)];
  if (feed.relative || action.collected != now - Micros{1}) collect(action, now - Micros{1});
}

void AxisActions::collect(State& action, Micros time) {
  action.collected = time;
  for (const int index : action.feeds) feeds_[index].filters.run_to(time);
  if (!action.relative) return;
  const Feed* winner = most_deflected(action);
  for (const int index : action.feeds) {
    Feed& feed = feeds_[index];
    const Axes movement = feed.filters.take_movement();
    if (!feed.has_rival || &feed == winner) add_to(action.total, movement);
  }
}

void AxisActions::run_to(Micros time) {
  collected_ = time;
  for (const ActionId action : axis_actions_) collect(actions_[index_of(action)], time);
}

bool AxisActions::steady() const {
  return !any_rivals_ || std::ranges::all_of(feeds_, [](const Feed& feed) {
    return !feed.has_rival || feed.filters.steady();
  });
}

void AxisActions::deliver(Micros frame_length) {
  for (Feed& feed : feeds_) feed.filters.tick_frame(frame_length);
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
  for (Feed& feed : feeds_) feed.filters.restart(time);
  run_to(time);
}

Axes AxisActions::value(ActionId action) const {
  const State& state = actions_[index_of(action)];
  if (state.relative) return state.delivered;
  const Feed* winner = most_deflected(state);
  return winner != nullptr ? winner->filters.position() : Axes{};
}

}  // namespace retap
