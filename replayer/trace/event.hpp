#pragma once

#include <functional>
#include <string_view>

#include "retap/trace.hpp"

// Questions about an event's type. Only event.cpp reads that out of a stage and a name.

namespace retap::inline trace {

// What retap itself reports of an unchanged game.
inline constexpr const char* kScreenHash = "screen.hash";
inline constexpr const char* kExitStatus = "exit.status";

inline bool is_picture_value(std::string_view name) { return name.starts_with("screen."); }

std::string_view stage_name(EventStage stage);

/// Of `state:jumping`.
EventStage stage_in(std::string_view full_name);

inline bool is_press(const TraceEvent& event) {
  return event.type.stage == EventStage::input && event.type.edge == EventEdge::begins;
}

inline bool closes_action(const TraceEvent& event) {
  return event.type.stage == EventStage::action && event.type.edge != EventEdge::begins;
}

/// Input was lost there.
inline bool is_gap(const TraceEvent& event) {
  return event.type.stage == EventStage::device && event.name == "gap";
}

/// Whether a device did it, and so it is the same whatever the game or the bindings make of it.
inline bool is_device_stage(EventStage stage) { return stage <= EventStage::device; }
inline bool is_from_device(const TraceEvent& event) { return is_device_stage(event.type.stage); }

/// Whether the game reported it. A drop is no such event, whoever gave its reason.
inline bool is_game_stage(EventStage stage) { return stage >= EventStage::output; }
inline bool is_from_game(const TraceEvent& event) { return is_game_stage(event.type.stage); }

/// `jump.end` of `jump.end@2`. A name whose `@` is followed by no player stays whole.
std::string_view without_player(std::string_view name);

/// `jump` of `jump.end@2`.
std::string_view action_named_in(std::string_view name);

using FrameObserver = std::function<void(const TraceFrame&)>;

}  // namespace retap::inline trace
