#pragma once

#include <map>
#include <string>
#include <vector>

#include "outcomes/play_clock.hpp"
#include "run/run.hpp"

namespace retap {

struct PlayedEvent : TraceEvent {
  Micros at{};                    ///< its play time
  EventId press = EventId::none;  ///< that its causes lead back to; a press is its own
};

struct PlayedFrame {
  std::int64_t index = 0;
  Micros time{};
  Micros at{};  ///< its play time
  Micros length{};
};

struct PlayedValue {
  Value value;
  std::size_t frame = 0;  ///< in `Outcomes::frames`
  std::optional<std::int64_t> step{};
};

/// What happened in one run, less its loading frames, kept for analyses that look back and forth.
struct Outcomes {
  std::vector<PlayedEvent> events;  ///< by id
  std::vector<PlayedFrame> frames;
  std::map<std::string, std::vector<PlayedValue>, std::less<>> values;
  RunSummary summary;
  std::string failure;  ///< why the game broke off, if it did

  [[nodiscard]] const PlayedEvent* find(EventId id) const;

  /// The frame that sees a play time: the first at or after it, or else the last.
  [[nodiscard]] std::size_t frame_at(Micros at) const;

  /// How long `count` frames take around a play time, before or after it, whichever is longer.
  [[nodiscard]] Micros span_of_frames(Micros at, std::size_t count) const;

  /// Whether an event that came this often is one of each frame, as a game's `present:frame` is.
  [[nodiscard]] bool is_every_frame(std::size_t occurrences) const;
};

enum class Keep : std::uint8_t { events, values, both };

/// `play` runs with the observer that it is given. A `RunFailure` after the first frame becomes
/// the outcomes' `failure`.
Outcomes gather_outcomes(const std::function<RunSummary(const FrameObserver&)>& play,
                         Keep keep = Keep::both);

}  // namespace retap
