#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "suite/verdict.hpp"
#include "trace/cause_index.hpp"

namespace retap {

/// Gathers, as a run streams by, the few frames around a focus and the causes of its event.
class Evidence {
 public:
  /// Of the values, it shows the one that is named, or all for `kEveryValue`.
  Evidence(Focus focus, std::string value);
  static constexpr const char* kEveryValue = "#all";

  /// `causes` has seen the frame.
  void add(const TraceFrame& frame, const CauseIndex& causes);

  [[nodiscard]] bool has_reached_focus() const { return frames_after_.has_value(); }
  [[nodiscard]] std::vector<TraceRow> frames() const;
  [[nodiscard]] std::vector<TraceRow> causes() const;

 private:
  [[nodiscard]] std::vector<TraceRow> rows_of(const TraceFrame& frame, bool is_centre) const;
  void add_value_rows(const TraceFrame& frame, bool marks, std::vector<TraceRow>& rows) const;
  void trace_causes(const TraceEvent& event, const CauseIndex& causes);

  Focus focus_;
  std::string value_;
  std::deque<std::vector<TraceRow>> shown_;
  std::optional<Value> held_;        ///< the named value, as the frames so far left it
  std::optional<int> frames_after_;  ///< set at the centre
  Micros centre_{};

  std::vector<TraceRow> causes_;
  std::set<EventId> effects_;  ///< the focus, and what it has led to
};

/// Tells whether two runs were the same, without keeping either.
class Fingerprint {
 public:
  void add(const TraceFrame& frame);

  friend bool operator==(Fingerprint, Fingerprint) = default;

 private:
  void mix(std::uint64_t part) { hash_ = (hash_ ^ part) * 0x100000001b3 + (hash_ >> 32); }

  std::uint64_t hash_ = 0;
};

}  // namespace retap
