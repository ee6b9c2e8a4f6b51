#include "run/frame_builder.hpp"

#include <tuple>
#include <utility>

#include "retap/bindings.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

std::pair<std::string, std::string> stage_and_name(const InputEvent& event,
                                                   const Bindings& bindings) {
  const auto action = [&](const char* suffix) {
    return with_player(bindings.actions[static_cast<std::size_t>(event.action)].name + suffix,
                       event.player);
  };
  switch (event.kind) {
    case EventKind::press:
      return {"input", control_name(event.control)};
    case EventKind::release:
      return {"input", control_name(event.control) + ".up"};
    case EventKind::start:
      return {"action", action("")};
    case EventKind::end:
      return {"action", action(".end")};
    case EventKind::cancel:
      return {"action", action(".cancel")};
    case EventKind::drop:
      return {"drop", event.action == ActionId::none ? control_name(event.control) : action("")};
    case EventKind::plug:
      return {"device", device_name(event.control.device) + ".plug"};
    case EventKind::unplug:
      return {"device", device_name(event.control.device) + ".unplug"};
    case EventKind::battery_low:
      return {"device", device_name(event.control.device) + ".battery_low"};
    case EventKind::rebind:
      return {"rebind", action("")};
    case EventKind::conflict:
      return {"conflict", action("")};
    case EventKind::gap:
      break;
  }
  return {"device", "gap"};
}

}  // namespace

void FrameBuilder::add_core_event(const InputEvent& event) {
  TraceEvent& traced = frame_.events.emplace_back();
  traced.id = event.id;
  traced.cause = event.cause;
  traced.time = event.time;
  std::tie(traced.stage, traced.name) = stage_and_name(event, *bindings_);
  if (event.kind == EventKind::drop) traced.detail = reason_name(event.reason);
  if (event.kind == EventKind::gap) traced.detail = device_name(event.control.device);
  if (event.kind == EventKind::rebind || event.kind == EventKind::conflict) {
    traced.detail = control_name(event.control);
  }
}

void FrameBuilder::add_game_event(TraceEvent event) {
  event.step = step_;
  game_events_.push_back(frame_.events.size());
  frame_.events.push_back(std::move(event));
}

void FrameBuilder::set_value(std::string_view name, Value value) {
  const auto known = values_.find(name);
  if (known == values_.end()) {
    values_.emplace(name, value);
  } else if (known->second == value) {
    return;
  } else {
    known->second = value;
  }
  // Within one step, or one frame without steps, only the last report counts.
  for (auto earlier = frame_.values.rbegin();
       earlier != frame_.values.rend() && earlier->step == step_; ++earlier) {
    if (earlier->name == name) {
      earlier->value = std::move(value);
      return;
    }
  }
  frame_.values.push_back({std::string(name), std::move(value), step_});
}

void FrameBuilder::set_step(std::int64_t number) { frame_.last_step = step_ = number; }

void FrameBuilder::read_axes(const Input& core) {
  axes_now_.clear();
  axes_.read_axes(core, axes_now_);
}

void FrameBuilder::forget_values() {
  values_.clear();
  axes_before_.clear();
}

void FrameBuilder::add_changed_axes() {
  auto place = frame_.values.begin();
  for (std::size_t index = 0; index < axes_now_.size(); ++index) {
    const ActionValue& axis = axes_now_[index];
    if (index < axes_before_.size() && axes_before_[index].value == axis.value) continue;
    place = frame_.values.insert(place, {with_player(axis.name, axis.player), axis.value}) + 1;
  }
  axes_before_ = axes_now_;
  axes_.cut();
}

const TraceFrame& FrameBuilder::finish(std::int64_t index, Micros time, bool loading) {
  frame_.index = index;
  frame_.time = time;
  frame_.loading = loading;
  for (TraceEvent& event : frame_.events) event.frame = index;
  for (const std::size_t event : game_events_) frame_.events[event].time = time;
  add_changed_axes();
  return frame_;
}

void FrameBuilder::clear() {
  frame_.events.clear();
  frame_.values.clear();
  game_events_.clear();
  step_.reset();
}

}  // namespace retap
