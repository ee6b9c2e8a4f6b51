#include "actions/actions.hpp"

#include <algorithm>
#include <utility>

namespace retap {
namespace {

Micros buffer_length(const Layout& layout, ActionId action) {
  return layout.bindings.actions[index_of(action)].buffer;
}

Micros longest_buffer(RouteId route, const Actions::Scene& scene) {
  Micros longest{};
  for (const ActionId action : scene.layout.routes[route].actions) {
    if (scene.reach.enabled(action))
      longest = std::max(longest, buffer_length(scene.layout, action));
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
  const auto lingers = [&](TagId tag) {
    return tags_[tag].turned_on > actions_[index].started &&
           now < tags_[tag].turned_off + layout.bindings.actions[index].aftertouch;
  };
  const ActionRules& rules = layout.rules[index];
  return std::ranges::none_of(rules.blocked_by, is_on) &&
         std::ranges::all_of(rules.required, [&](TagId tag) { return is_on(tag) || lingers(tag); });
}

Actions::Actions(const Layout& layout)
    : tags_(layout), holders_(layout.action_ids.size()), switching_starts_(layout.switches.size()) {
  extend(layout);
}

bool Actions::can_start(ActionId action, const Scene& scene) const {
  return scene.reach.enabled(action) && tags_.allow(scene.layout, action, scene.moment.now);
}

bool Actions::ask(const Request& request, const Scene& scene) {
  const std::vector<ActionId>& actions = scene.layout.routes[request.route].actions;
  // Tags are checked only at a start, so a second button may join an action that they now block.
  auto chosen = std::ranges::find_if(actions, [&](ActionId id) { return can_start(id, scene); });
  if (chosen == actions.end()) {
    chosen = std::ranges::find_if(actions, [this](ActionId id) { return down(id); });
  }
  if (chosen != actions.end()) {
    take(*chosen, request, scene);
    start_buffered(scene);
    return true;
  }

  const Micros wait = longest_buffer(request.route, scene);
  if (wait == Micros{}) return false;
  if (buffer_) drop(DropReason::replaced, buffer_->request, scene);
  buffer_ = {request, scene.moment.now, scene.moment.now + wait};
  return true;
}

ActionId Actions::named_in_drop(RouteId route, const Scene& scene) const {
  const std::vector<ActionId>& actions = scene.layout.routes[route].actions;
  const auto allowed = std::ranges::find_if(
      actions, [&](ActionId id) { return tags_.allow(scene.layout, id, scene.moment.now); });
  return allowed == actions.end() ? actions.front() : *allowed;
}

void Actions::refuse(const Request& request, const Scene& scene) const {
  const bool enabled = scene.reach.enabled(named_in_drop(request.route, scene));
  drop(enabled ? DropReason::blocked : DropReason::disabled, request, scene);
}

void Actions::drop(DropReason reason, const Request& request, const Scene& scene) const {
  scene.moment.drop(reason, named_in_drop(request.route, scene), request.cause, request.control);
}

void Actions::take(ActionId action, const Request& request, const Scene& scene) {
  const Instant& moment = scene.moment;
  // A sequence can match again while its last step is still down.
  if (grips_[request.route] != action) loosen(request.route, EventKind::end, request.cause, moment);
  const bool starts = !down(action);
  if (!request.instant && grips_[request.route] == ActionId::none) {
    grips_[request.route] = action;
    ++holders_[index_of(action)];
  }
  if (!starts) return;

  const EventId start = moment.emit(EventKind::start, action, request.cause);
  const ActionRules& rules = scene.layout.rules[index_of(action)];
  for (const ActionId other : rules.interrupts) interrupt(other, start, moment);
  if (request.instant) {
    const bool released = request.end_cause != EventId::none;
    moment.emit(EventKind::end, action, released ? request.end_cause : request.cause);
  }
  tags_.start(action, moment.now);
  tags_.update(scene.layout, moment.now);
  if (rules.switches_context &&
      std::ranges::find(switching_starts_, action, &Start::action) == switching_starts_.end()) {
    switching_starts_.push_back({action, start});
  }
}

void Actions::interrupt(ActionId action, EventId cause, const Instant& moment) {
  tags_.close_windows(action);
  if (std::exchange(holders_[index_of(action)], 0) == 0) return;
  std::ranges::replace(grips_, action, ActionId::none);
  moment.emit(EventKind::cancel, action, cause);
}

void Actions::loosen(RouteId route, EventKind kind, EventId cause, const Instant& moment) {
  const ActionId action = std::exchange(grips_[route], ActionId::none);
  if (action != ActionId::none && --holders_[index_of(action)] == 0)
    moment.emit(kind, action, cause);
}

void Actions::let_go(RouteId route, EventId cause, const Instant& moment) {
  loosen(route, EventKind::end, cause, moment);
  if (buffer_ && buffer_->request.route == route && !buffer_->request.instant) {
    buffer_->request.instant = true;
    buffer_->request.end_cause = cause;
  }
}

void Actions::cancel(RouteId route, EventId cause, const Instant& moment) {
  loosen(route, EventKind::cancel, cause, moment);
}

void Actions::hand_over(RouteId from, RouteId to) {
  const ActionId action = std::exchange(grips_[from], ActionId::none);
  if (std::exchange(grips_[to], action) == action) --holders_[index_of(action)];
}

void Actions::move_buffered(RouteId to, bool still_held) {
  buffer_->request.route = to;
  if (!still_held) buffer_->request.instant = true;
}

bool Actions::buffered_can_start(const Scene& scene) const {
  return scene.moment.now < buffer_->asked + longest_buffer(buffer_->request.route, scene);
}

void Actions::start_buffered(const Scene& scene) {
  if (!buffer_) return;
  for (const ActionId action : scene.layout.routes[buffer_->request.route].actions) {
    const bool waits = scene.moment.now < buffer_->asked + buffer_length(scene.layout, action);
    if (!waits || !can_start(action, scene)) continue;
    const Request request = buffer_->request;
    buffer_.reset();
    return take(action, request, scene);
  }
}

void Actions::set_tag(TagId tag, bool on, const Scene& scene) {
  if (!tags_.set(tag, on)) return;
  tags_.update(scene.layout, scene.moment.now);
  start_buffered(scene);
}

Micros Actions::next_timer() const {
  return std::min(tags_.next_change(), buffer_ ? buffer_->expires : kNever);
}

void Actions::run_timers(const Scene& scene) {
  const Micros now = scene.moment.now;
  if (buffer_ && buffer_->expires <= now) {
    drop(DropReason::expired, buffer_->request, scene);
    buffer_.reset();
  }
  if (tags_.next_change() > now) return;
  tags_.update(scene.layout, now);
  start_buffered(scene);
}

}  // namespace retap
