#include "latency/stage_latency.hpp"

#include <algorithm>

#include "trace/event_kinds.hpp"

namespace retap {
namespace {

template <typename Entry>
std::size_t find_or_add(std::vector<Entry>& entries, std::string Entry::*key,
                        const std::string& name) {
  const std::size_t index = std::ranges::find(entries, name, key) - entries.begin();
  if (index == entries.size()) entries.emplace_back().*key = name;
  return index;
}

}  // namespace

void StageFollower::add(const TraceFrame& frame) {
  for (const TraceEvent& event : frame.events) {
    if (is_press(event)) {
      add_press(event);
    } else if (const Link* cause = links_.find(event.cause)) {
      // A release is no stage, but what it fires, such as a tap, answers the press.
      if (is_from_device(event)) {
        links_.remember(event.id, {cause->press, event.frame});
      } else if (!closes_action(event)) {
        add_effect(event, *cause, frame.time);
      }
    } else if (is_from_game(event) && event.cause == EventId::none && !game_gives_causes_ &&
               !presses_.empty()) {
      add_effect(event, {presses_.size() - 1, event.frame, true}, frame.time);
    }
  }
}

void StageFollower::add_press(const TraceEvent& event) {
  const std::size_t control = find_or_add(controls_, &PressLatency::press, event.full_name());
  links_.remember(event.id, {presses_.size(), event.frame, false});
  presses_.push_back({control, {phase_, event.time, event.id}, event.frame, {}});
}

void StageFollower::add_effect(const TraceEvent& event, Link cause, Micros frame_time) {
  Press& press = presses_[cause.press];
  PressLatency& control = controls_[press.control];
  if (event.stage == "drop") {
    ++control.drops[event.detail];
    return;
  }
  game_gives_causes_ |= is_from_game(event) && !cause.guessed;
  links_.remember(event.id, {cause.press, event.frame, cause.guessed});
  const std::size_t index = find_or_add(control.stages, &StageLatency::event, event.full_name());
  if (!press.stages.insert(index).second) return;
  StageLatency& stage = control.stages[index];
  stage.guessed |= cause.guessed;
  stage.delays.push_back({frame_time - press.place.time, event.frame - press.frame,
                          event.frame - cause.frame, press.place});
}

std::vector<PressLatency> StageFollower::result() const {
  std::vector<PressLatency> controls = controls_;
  // Guesses were made only until the game showed that it gives causes.
  const auto is_void = [&](const StageLatency& stage) {
    return stage.guessed && game_gives_causes_;
  };
  for (const Press& press : presses_) {
    PressLatency& control = controls[press.control];
    ++control.presses;
    const bool answered = std::ranges::any_of(press.stages, [&](std::size_t index) {
      const StageLatency& stage = control.stages[index];
      return !is_void(stage) && !(has_game_ && stage.event.starts_with("action:"));
    });
    if (!answered && control.unanswered++ == 0) control.first_unanswered = press.place;
  }
  for (PressLatency& control : controls) std::erase_if(control.stages, is_void);
  return controls;
}

}  // namespace retap
