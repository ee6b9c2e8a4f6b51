#include "run/frame_builder.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "retap/bindings.hpp"
#include "support/names.hpp"
#include "trace/event.hpp"

namespace retap::inline run {
namespace {

TraceEvent traced(const InputEvent& event, const Bindings& bindings) {
  const auto make = [&](EventType type, std::string name, std::string detail = {}) {
    return TraceEvent{
        event.id,        event.cause,       event.time, 0, {}, std::string(stage_name(type.stage)),
        std::move(name), std::move(detail), type};
  };
  const auto of_action = [&](EventStage stage, std::string detail = {},
                             EventEdge edge = EventEdge::begins, const char* suffix = "") {
    const std::string& action = bindings.actions[static_cast<std::size_t>(event.action)].name;
    return make({stage, edge, static_cast<std::uint8_t>(event.player)},
                with_player(action + suffix, event.player), std::move(detail));
  };
  const auto of_device = [&](const char* change) {
    return make({EventStage::device}, device_name(event.control.device) + change);
  };
  switch (event.kind) {
    case EventKind::press:
      return make({EventStage::input, EventEdge::begins, 1, event.control},
                  control_name(event.control));
    case EventKind::release:
      return make({EventStage::input, EventEdge::ends, 1, event.control},
                  control_name(event.control) + ".up");
    case EventKind::start:
      return of_action(EventStage::action);
    case EventKind::end:
      return of_action(EventStage::action, {}, EventEdge::ends, ".end");
    case EventKind::cancel:
      return of_action(EventStage::action, {}, EventEdge::is_cancelled, ".cancel");
    case EventKind::drop:
      if (event.action != ActionId::none)
        return of_action(EventStage::drop, std::string(reason_name(event.reason)));
      return make({EventStage::drop}, control_name(event.control),
                  std::string(reason_name(event.reason)));
    case EventKind::plug:
      return of_device(".plug");
    case EventKind::unplug:
      return of_device(".unplug");
    case EventKind::battery_low:
      return of_device(".battery_low");
    case EventKind::rebind:
      return of_action(EventStage::rebind, control_name(event.control));
    case EventKind::conflict:
      return of_action(EventStage::conflict, control_name(event.control));
    case EventKind::gap:
      break;
  }
  return make({EventStage::device}, "gap", device_name(event.control.device));
}

}  // namespace

void FrameBuilder::add_core_event(const InputEvent& event) {
  frame_.events.push_back(traced(event, *bindings_));
}

void FrameBuilder::add_game_event(TraceEvent event) {
  event.step = step_;
  game_events_.push_back(frame_.events.size());
  frame_.events.push_back(std::move(event));
}

void FrameBuilder::set_value(std::string_view name, Value value) {
  if (double* number = std::get_if<double>(&value); number != nullptr && std::isfinite(*number)) {
    *number += 0.0;  // turns -0 into 0
  } else if (number != nullptr) {
    // As text, since JSON has no such numbers and NaN never equals itself.
    value = std::isnan(*number) ? "nan" : *number > 0 ? "inf" : "-inf";
  }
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

void FrameBuilder::restate_values() {
  for (const auto& [name, value] : values_) {
    if (std::ranges::count(frame_.values, name, &TraceValue::name) == 0)
      frame_.values.push_back({name, value, frame_.last_step});
  }
  axes_before_.clear();
}

std::vector<std::string> FrameBuilder::value_names() const {
  std::vector<std::string> names;
  names.reserve(values_.size() + axes_now_.size());
  for (const auto& [name, value] : values_) names.push_back(name);
  for (const ActionValue& axis : axes_now_) names.push_back(with_player(axis.name, axis.player));
  return names;
}

const std::vector<TraceValue>& FrameBuilder::finish_values() {
  auto place = frame_.values.begin();
  for (std::size_t index = 0; index < axes_now_.size(); ++index) {
    const ActionValue& axis = axes_now_[index];
    if (index < axes_before_.size() && axes_before_[index].value == axis.value) continue;
    place = frame_.values.insert(place, {with_player(axis.name, axis.player), axis.value}) + 1;
  }
  axes_before_ = axes_now_;
  axes_.cut();
  return frame_.values;
}

const TraceFrame& FrameBuilder::finish(std::int64_t index, Micros time, bool loading) {
  frame_.index = index;
  frame_.time = time;
  frame_.loading = loading;
  for (TraceEvent& event : frame_.events) event.frame = index;
  for (const std::size_t event : game_events_) frame_.events[event].time = time;
  return frame_;
}

void FrameBuilder::clear() {
  frame_.events.clear();
  frame_.values.clear();
  game_events_.clear();
  step_.reset();
}

}  // namespace retap::inline run
