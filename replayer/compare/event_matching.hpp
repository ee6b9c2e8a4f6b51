#pragma once

#include <functional>
#include <memory>

#include "compare/difference.hpp"

namespace retap {

/// Events that lie further apart than this are no partners.
inline constexpr Micros kLongestShift = std::chrono::seconds{30};

/// One outcome, as each run has it. One of the two may be null.
struct EventMatch {
  std::shared_ptr<const IndexedEvent> in_reference{};
  std::shared_ptr<const IndexedEvent> in_run{};
  Micros slack{};  ///< `kFramesOfSlack` frames of the slower run, there

  [[nodiscard]] const IndexedEvent& either() const {
    return in_reference ? *in_reference : *in_run;
  }
  [[nodiscard]] bool in_both() const { return in_reference && in_run; }
};

/// Pairs the events of two runs: by the press that caused them, and else by their order or their
/// times. Gives the matches in the order of time. Input is no outcome, and has none.
void match_events(const RunPair& pair, Coverage& coverage,
                  const std::function<void(const EventMatch&)>& take);

}  // namespace retap
