#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "latency/lineage.hpp"
#include "retap/trace.hpp"

namespace retap {

struct LatencyPair {
  TraceEvent from;
  TraceEvent to;
  Micros time{};  ///< from `from`'s own time to the frame that saw `to`
  std::int64_t frames = 0;
  bool guessed = false;  ///< `to` gave no cause, so it was paired with the latest `from`
};

/// Pairs each A with the first B that it causes, as the frames stream by.
class Pairing {
 public:
  using Matcher = std::function<bool(const TraceEvent&)>;

  Pairing(Matcher is_from, Matcher is_to);

  /// The pairs that this frame completes.
  std::vector<LatencyPair> add(const TraceFrame& frame);

  /// The As that have had no B so far, in order.
  [[nodiscard]] std::vector<TraceEvent> unanswered() const;

 private:
  struct Ancestry {
    EventId from = EventId::none;  ///< the nearest A among the event and its causes
    bool from_input = false;       ///< its causes lead back to a device
  };

  Matcher is_from_;
  Matcher is_to_;
  Lineage<Ancestry> ancestry_;
  std::map<EventId, TraceEvent> unanswered_;
  EventId latest_ = EventId::none;
};

}  // namespace retap
