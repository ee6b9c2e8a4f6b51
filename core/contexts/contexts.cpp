#include "contexts/contexts.hpp"

#include <algorithm>
#include <cassert>

namespace retap {
namespace {

bool change_count(std::int64_t& count, int change) {
  if (count + change < 0) return false;
  count += change;
  return true;
}

}  // namespace

Contexts::Contexts(const Layout& layout)
    : stack_(layout.bindings.start.size() + kMaxPushes),
      heights_(layout.context_ids.size()),
      disabled_actions_(layout.action_ids.size()) {
  for (const std::string& name : layout.bindings.start) push(find_name(layout.context_ids, name));
  update(layout, 1);
}

bool Contexts::push(ContextId context) {
  if (stack_.full()) return false;
  stack_.push_back(context);
  return true;
}

bool Contexts::pop(ContextId context) {
  if (heights_[context] < 0) return false;
  stack_.erase(&stack_[heights_[context]]);
  return true;
}

bool Contexts::change_all_disabled(int change) { return change_count(all_disabled_, change); }

bool Contexts::change_disabled(ActionId action, int change) {
  return change_count(disabled_actions_[index_of(action)], change);
}

bool Contexts::change_disabled(const ControlRef& control, int change) {
  assert(change == 1 || change == -1);
  auto* found = std::ranges::find(disabled_controls_, control, &DisabledControl::control);
  if (found != disabled_controls_.end()) {
    found->count += change;
    if (found->count == 0) disabled_controls_.erase(found);
    return true;
  }
  if (change < 0 || disabled_controls_.full()) return false;
  disabled_controls_.push_back({control, 1});
  return true;
}

EventId Contexts::apply_switches(const Layout& layout, std::span<const Start> starts) {
  EventId cause = EventId::none;
  for (std::size_t height = lowest_visible_; height < stack_.size(); ++height) {
    for (const Start& start : starts) {
      const auto found = std::ranges::find_if(layout.switches, [&](const ContextSwitch& on) {
        return on.action == start.action && on.from == stack_[height];
      });
      if (found == layout.switches.end()) continue;
      stack_[height] = found->to;
      cause = start.event;
      break;
    }
  }
  return cause;
}

void Contexts::update(const Layout& layout, PressSerial next_press) {
  std::ranges::fill(heights_, -1);
  lowest_visible_ = 0;
  for (int height = 0; height < std::ssize(stack_); ++height) {
    heights_[stack_[height]] = height;
    if (layout.bindings.contexts[stack_[height]].opaque) lowest_visible_ = height;
  }

  find_consumers(layout);
  routes_.resize(layout.routes.size());
  for (RouteId id = 0; id < std::ssize(routes_); ++id) {
    const Route& route = layout.routes[id];
    RouteState& state = routes_[id];
    state.was_live = state.live;
    state.members = 0;
    for (std::size_t i = 0; is_axis(route.form) && i < route.members.size(); ++i) {
      if (access(layout, id, route.members[i].control) == Access::live) state.members |= 1U << i;
    }
    state.live = is_axis(route.form) ? state.members != 0 : access(layout, id) == Access::live;
    if (state.live && !state.was_live) state.since = next_press;
  }
}

Access Contexts::access(const Layout& layout, RouteId route, const ControlRef& control) const {
  Access worst = own_access(layout, route, control);
  for (const ButtonId modifier : layout.routes[route].modifiers)
    worst = std::min(worst, own_access(layout, route, layout.buttons[modifier].control));
  return worst;
}

Access Contexts::own_access(const Layout& layout, RouteId route, const ControlRef& control) const {
  const int height = heights_[layout.routes[route].context];
  if (height < 0) return Access::absent;
  if (height < lowest_visible_ || consumed_above(layout, control, height)) return Access::shadowed;
  if (all_disabled_ > 0 || !has_enabled_action(layout.routes[route]) ||
      is_disabled(layout, control)) {
    return Access::disabled;
  }
  return Access::live;
}

Access Contexts::access(const Layout& layout, RouteId route) const {
  Access worst = Access::live;
  for (const Member& member : layout.routes[route].members) {
    worst = std::min(worst, access(layout, route, member.control));
  }
  return worst;
}

bool Contexts::has_enabled_action(const Route& route) const {
  return std::ranges::any_of(
      route.actions, [this](ActionId action) { return disabled_actions_[index_of(action)] == 0; });
}

void Contexts::find_consumers(const Layout& layout) {
  consumed_at_.assign(layout.controls.size(), -1);
  for (std::size_t id = 0; stack_.size() > 1 && id < layout.controls.size(); ++id) {
    layout.for_each_use(layout.controls[id], [&](const Use& use) {
      const Route& route = layout.routes[use.route];
      if (layout.bindings.bindings[use.route].consume && route.modifiers.empty() &&
          has_enabled_action(route)) {
        consumed_at_[id] = std::max(consumed_at_[id], heights_[route.context]);
      }
    });
  }
}

bool Contexts::consumed_above(const Layout& layout, const ControlRef& control, int height) const {
  return height + 1 != std::ssize(stack_) &&
         consumed_at_[layout.control_ids.at(key_of(control))] > height;
}

bool Contexts::is_disabled(const Layout& layout, const ControlRef& control) const {
  return std::ranges::any_of(disabled_controls_, [&](const DisabledControl& disabled) {
    // Disabling a sector leaves the rest of its stick alone.
    return layout.overlap(disabled.control, control) &&
           (!disabled.control.sector || control.sector);
  });
}

}  // namespace retap
