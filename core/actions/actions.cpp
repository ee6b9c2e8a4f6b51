#include "actions/actions.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace retap {
namespace {

Micros buffer_length(const Layout& layout, ActionId action) {
  return layout.bindings.actions[index_of(action)].buffer;
}

Micros longest_buffer(RouteId route, const Actions::Env& env) {
  Micros longest{};
  for (const ActionId action : env.layout.routes[route].actions) {
    if (env.contexts.enabled(action))
      longest = std::max(longest, buffer_length(env.layout, action));
  }
  return longest;
}

}  // namespace

bool Tags::set(TagId tag, bool on) { return std::exchange(tags_[tag].set, on) != on; }

void Tags::update(const Layout& layout, Micros now) {
  next_change_ = kNever;
  for (const TagWindow& window : layout.windows) {
    const std::optional<Micros>& start = actions_[index_of(window.action)].windows_from;
    if (!start || now >= *start + window.to) continue;
    const bool open = now >= *start + window.from;
    if (open) tags_[window.tag].in_window = true;
    next_change_ = std::min(next_change_, *start + (open ? window.to : window.from));
  }
  for (Tag& tag : tags_) {
    const bool on = std::exchange(tag.in_window, false) || tag.set;
    if (on && !tag.on) tag.turned_on = ++changes_;
    if (!on && tag.on) tag.turned_off = now;
    tag.on = on;
  }
}

bool Tags::allow(const Layout& layout, ActionId action, Micros now) const {
  const std::size_t index = index_of(action);
  const auto is_on = [this](TagId tag) { return tags_[tag].on; };
  const auto in_aftertouch = [&](TagId tag) {
    return tags_[tag].turned_on > actions_[index].started &&
           now < tags_[tag].turned_off + layout.bindings.actions[index].aftertouch;
  };
  const ActionRules& rules = layout.rules[index];
  return std::ranges::none_of(rules.blocked_by, is_on) &&
         std::ranges::all_of(rules.required,
                             [&](TagId tag) { return is_on(tag) || in_aftertouch(tag); });
}

Actions::Actions(const Layout& layout)
    : tags_(layout), holders_(layout.action_ids.size()), switching_starts_(layout.switches.size()) {
  extend(layout);
}

bool Actions::can_start(ActionId action, const Env& env) const {
  return env.contexts.enabled(action) && tags_.allow(env.layout, action, env.events.now);
}

bool Actions::start_or_buffer(const Request& request, const Env& env) {
  const std::vector<ActionId>& actions = env.layout.routes[request.route].actions;
  // Tags are checked only at a start, so a second button may join an action that they now block.
  auto chosen = std::ranges::find_if(actions, [&](ActionId id) { return can_start(id, env); });
  if (chosen == actions.end()) {
    chosen = std::ranges::find_if(actions, [this](ActionId id) { return down(id); });
  }
  if (chosen != actions.end()) {
    start_or_join(*chosen, request, env);
    start_buffered(env);
    return true;
  }

  const Micros wait = longest_buffer(request.route, env);
  if (wait == Micros{}) return false;
  if (buffer_) drop(DropReason::replaced, buffer_->request, env);
  buffer_ = {request, env.events.now, env.events.now + wait};
  return true;
}

void Actions::repeat(const Request& request, const Env& env) {
  const std::vector<ActionId>& actions = env.layout.routes[request.route].actions;
  const auto chosen =
      std::ranges::find_if(actions, [&](ActionId id) { return can_start(id, env); });
  if (chosen == actions.end() || is_buffered(request.route)) return;
  if (down(*chosen)) env.events.emit(EventKind::end, *chosen, request.cause);
  hold(*chosen, request, env.events);
  start(*chosen, request, env);
  start_buffered(env);
}

ActionId Actions::action_for_drop(RouteId route, const Env& env) const {
  const std::vector<ActionId>& actions = env.layout.routes[route].actions;
  const auto allowed = std::ranges::find_if(
      actions, [&](ActionId id) { return tags_.allow(env.layout, id, env.events.now); });
  return allowed == actions.end() ? actions.front() : *allowed;
}

void Actions::drop_refused(const Request& request, const Env& env) const {
  const bool enabled = env.contexts.enabled(action_for_drop(request.route, env));
  drop(enabled ? DropReason::blocked : DropReason::disabled, request, env);
}

void Actions::drop(DropReason reason, const Request& request, const Env& env) const {
  env.events.drop(reason, action_for_drop(request.route, env), request.cause, request.control);
}

void Actions::start_or_join(ActionId action, const Request& request, const Env& env) {
  const bool starts = !down(action);
  hold(action, request, env.events);
  if (starts) start(action, request, env);
}

void Actions::hold(ActionId action, const Request& request, const EventWriter& events) {
  // A sequence can match again while its last step is still down.
  if (held_actions_[request.route] != action)
    stop_holding(request.route, EventKind::end, request.cause, events);
  if (!request.instant && held_actions_[request.route] == ActionId::none) {
    held_actions_[request.route] = action;
    ++holders_[index_of(action)];
  }
}

void Actions::start(ActionId action, const Request& request, const Env& env) {
  const EventWriter& events = env.events;
  const EventId start = events.emit(EventKind::start, action, request.cause);
  const ActionRules& rules = env.layout.rules[index_of(action)];
  for (const ActionId other : rules.interrupts) interrupt(other, start, events);
  if (request.instant) {
    const bool released = request.end_cause != EventId::none;
    events.emit(EventKind::end, action, released ? request.end_cause : request.cause);
  }
  tags_.start(action, events.now);
  tags_.update(env.layout, events.now);
  if (rules.switches_context &&
      std::ranges::find(switching_starts_, action, &Start::action) == switching_starts_.end()) {
    switching_starts_.push_back({action, start});
  }
}

void Actions::interrupt(ActionId action, EventId cause, const EventWriter& events) {
  tags_.close_windows(action);
  if (std::exchange(holders_[index_of(action)], 0) == 0) return;
  std::ranges::replace(held_actions_, action, ActionId::none);
  events.emit(EventKind::cancel, action, cause);
}

void Actions::stop_holding(RouteId route, EventKind kind, EventId cause,
                           const EventWriter& events) {
  assert(held_action(route) == ActionId::none || down(held_action(route)));
  const ActionId action = std::exchange(held_actions_[route], ActionId::none);
  if (action != ActionId::none && --holders_[index_of(action)] == 0)
    events.emit(kind, action, cause);
}

void Actions::release(RouteId route, EventId cause, const EventWriter& events) {
  stop_holding(route, EventKind::end, cause, events);
  if (is_buffered(route) && !buffer_->request.instant) {
    buffer_->request.instant = true;
    buffer_->request.end_cause = cause;
  }
}

void Actions::cancel(RouteId route, EventId cause, const EventWriter& events) {
  stop_holding(route, EventKind::cancel, cause, events);
}

void Actions::transfer(RouteId from, RouteId to) {
  assert(held_action(from) != ActionId::none);
  assert(held_action(to) == ActionId::none || held_action(to) == held_action(from));
  const ActionId action = std::exchange(held_actions_[from], ActionId::none);
  if (std::exchange(held_actions_[to], action) == action) --holders_[index_of(action)];
}

void Actions::move_buffered(RouteId to, bool still_held) {
  assert(buffer_.has_value());
  buffer_->request.route = to;
  if (!still_held) buffer_->request.instant = true;
}

bool Actions::buffered_can_start(const Env& env) const {
  return env.events.now < buffer_->requested + longest_buffer(buffer_->request.route, env);
}

void Actions::start_buffered(const Env& env) {
  if (!buffer_) return;
  for (const ActionId action : env.layout.routes[buffer_->request.route].actions) {
    const bool waits = env.events.now < buffer_->requested + buffer_length(env.layout, action);
    if (!waits || !can_start(action, env)) continue;
    const Request request = buffer_->request;
    buffer_.reset();
    return start_or_join(action, request, env);
  }
}

void Actions::set_tag(TagId tag, bool on, const Env& env) {
  if (!tags_.set(tag, on)) return;
  tags_.update(env.layout, env.events.now);
  start_buffered(env);
}

Micros Actions::next_timer() const {
  return std::min(tags_.next_change(), buffer_ ? buffer_->expires : kNever);
}

void Actions::run_timers(const Env& env) {
  const Micros now = env.events.now;
  if (buffer_ && buffer_->expires <= now) {
    drop(DropReason::expired, buffer_->request, env);
    buffer_.reset();
  }
  if (tags_.next_change() > now) return;
  tags_.update(env.layout, now);
  start_buffered(env);
}

}  // namespace retap
