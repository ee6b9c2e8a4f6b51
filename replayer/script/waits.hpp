#pragma once

#include <optional>
#include <vector>

#include "script/script.hpp"

namespace retap {

/// Follows a test's `wait` lines through one run, and so gives its anchored times their meaning.
class Waits {
 public:
  /// `test` must outlive this.
  explicit Waits(const ScriptTest& test);

  void add(const TraceFrame& frame);

  /// `kNever` while its anchor's event has not come.
  [[nodiscard]] Micros time_of(const Moment& moment) const;
  [[nodiscard]] bool holds(const Period& period, Micros time) const;

  /// Whether an event may still come in time.
  [[nodiscard]] bool pending() const { return overdue_ == nullptr && first_unmet() != nullptr; }
  [[nodiscard]] const TimedLine* first_unmet() const;

  /// When the last event that was waited for came, if one has.
  [[nodiscard]] std::optional<Micros> latest() const { return latest_; }

 private:
  struct Watch {
    const TimedLine* line;
    const WaitStep* wait;
    EventId event = EventId::none;
    Micros time = kNever;
  };

  [[nodiscard]] const Watch* find(const std::string& name) const;
  void look(Watch& watch, const TraceFrame& frame);

  std::vector<Watch> watches_;
  const TimedLine* overdue_ = nullptr;
  std::optional<Micros> latest_;
};

}  // namespace retap
