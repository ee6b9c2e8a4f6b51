#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "retap/control.hpp"
#include "retap/event.hpp"
#include "retap/time.hpp"

namespace retap {

/// The stages that retap knows. A game may make up others.
enum class EventStage : std::uint8_t {
  input,
  device,
  action,
  drop,
  rebind,
  conflict,
  screen,
  // From here on, the game reports them.
  output,
  print,
  present,
  state,
  other
};

/// `begins` is a press or an action's start, and any event that has no end.
enum class EventEdge : std::uint8_t { begins, ends, is_cancelled };

/// What an event's stage and name spell.
struct EventType {
  EventStage stage = EventStage::other;
  EventEdge edge = EventEdge::begins;
  std::uint8_t player = 1;
  ControlRef control{};  ///< of a press or a release

  friend bool operator==(const EventType&, const EventType&) = default;
};

EventType event_type(std::string_view stage, std::string_view name);

struct TraceEvent {
  EventId id = EventId::none;
  EventId cause = EventId::none;
  Micros time{};
  std::int64_t frame = 0;  ///< the frame that saw it
  std::optional<std::int64_t> step{};
  std::string stage;     ///< `input`, `action`, `drop`, `state`…
  std::string name;      ///< `pad.a.up`, `jump@2`, `jump.end@2`
  std::string detail{};  ///< a drop's reason; an output's levels
  EventType type = event_type(stage, name);

  [[nodiscard]] std::string full_name() const { return stage + ":" + name; }

  friend bool operator==(const TraceEvent&, const TraceEvent&) = default;
};

using Value = std::variant<double, std::string>;

/// A value's first report, or a change. It holds until the next.
struct TraceValue {
  std::string name;
  Value value;
  std::optional<std::int64_t> step{};

  friend bool operator==(const TraceValue&, const TraceValue&) = default;
};

struct TraceFrame {
  std::int64_t index = 0;
  Micros time{};
  std::vector<TraceEvent> events;         ///< each after its cause
  std::vector<TraceValue> values;         ///< a game in fixed steps may change one several times
  std::optional<std::int64_t> last_step;  ///< the latest step so far in the run
  bool loading = false;                   ///< not to be compared between runs

  friend bool operator==(const TraceFrame&, const TraceFrame&) = default;
};

}  // namespace retap
