#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "script/checks/check.hpp"
#include "script/checks/run_history.hpp"

namespace retap::inline script {

/// Hands the frames and events of one run to the checks that need them, and to no others.
class CheckRouter {
 public:
  /// `waits` must outlive this, and see each frame first.
  explicit CheckRouter(const Waits& waits) : waits_(&waits), history_(waits) {}

  /// Before the first frame. `run.history` is set here.
  void begin(Check& check, RunView run);

  void add(const TraceFrame& frame);

  /// Before any check's `end`.
  void finish() { history_.finish(); }

 private:
  struct Listener {
    Check* check;
    EventId last = EventId::none;  ///< an event may match it in two ways, and comes once
  };

  /// The checks that wait for one value to pass a bound.
  struct Bounds {
    std::multimap<double, Check*> upper;
    std::multimap<double, Check*, std::greater<>> lower;
  };

  void wake_by(const TraceValue& change);
  /// Whether it is no longer among those that see each frame.
  bool show(Check* check, const TraceFrame& frame);

  const Waits* waits_;
  RunHistory history_;

  std::deque<Listener> listeners_;
  PatternMap<Listener*> of_events_;

  MomentQueue<Check*> without_time_;
  std::multimap<std::int64_t, Check*> until_time_;
  std::multimap<std::int64_t, Check*> until_step_;
  std::map<std::string, Bounds, std::less<>> bounds_;
  std::set<Check*> in_band_;
  std::vector<Check*> awake_;
};

}  // namespace retap::inline script
