#pragma once

#include <set>
#include <string>
#include <vector>

#include "outcomes/outcomes.hpp"

namespace retap {

/// How a run differs from its reference.
enum class DifferenceKind : std::uint8_t {
  missing,  ///< an event of the reference did not come
  extra,
  moved,  ///< it came at another time, by more than the frames explain
  order,  ///< it came before `other`, and in the reference after it
  value,
  ending,  ///< the game broke, or stopped at another time
};

struct Difference {
  DifferenceKind kind = DifferenceKind::missing;
  std::string name{};  ///< of the event or value
  Micros at{};         ///< the play time of the first
  Micros time{};       ///< the same, in the run's own time
  std::int64_t count = 1;
  std::string words{};  ///< the first, in numbers
  /// The first, where each run has it.
  EventId in_reference = EventId::none;
  EventId in_run = EventId::none;
  std::string other{};
  std::set<std::string> effects{};  ///< events that differ only because this one does
};

/// What two runs can be expected to share.
struct Likeness {
  bool frames = false;   ///< their schedule
  bool samples = false;  ///< the time at which each sample applies
  bool bindings = false;
  std::set<std::string, std::less<>> ignored{};
  double tolerance = 0;  ///< of values, as a share of each one's range
};

struct RunPair {
  const Outcomes& reference;
  const Outcomes& run;
  const Likeness& likeness;

  /// How long `count` frames of the slower run take around a play time.
  [[nodiscard]] Micros span_of_frames(Micros at, std::size_t count) const {
    return std::max(reference.span_of_frames(at, count), run.span_of_frames(at, count));
  }

  /// The last play time that both reached.
  [[nodiscard]] Micros horizon() const {
    return std::min(reference.frames.back().at, run.frames.back().at);
  }
};

}  // namespace retap
