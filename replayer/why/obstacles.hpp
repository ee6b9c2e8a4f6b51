#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "outcomes/outcomes.hpp"
#include "run/edited_feed.hpp"

namespace retap {

/// What may have kept an event from coming. It is the cause only if the event comes without it.
struct Obstacle {
  std::string words;
  SampleEdit remove;
  Micros since = kNever;  ///< if the event may then come before the span that was asked about
};

/// Losses of focus, unpluggings and gaps.
class Interruptions {
 public:
  void add(const Sample& sample);

  /// The first few that begin in the span or last into it.
  [[nodiscard]] std::vector<Obstacle> within(Micros from, Micros to) const;

 private:
  std::vector<Sample> changes_;
};

/// The other buttons that were pressed between these steps of a sequence, if there are any.
std::optional<Obstacle> stray_presses(const Outcomes& run,
                                      std::span<const IndexedEvent* const> steps);

/// Does each of the edits.
SampleEdit all_edits(std::vector<SampleEdit> edits);

}  // namespace retap
