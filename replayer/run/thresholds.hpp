#pragma once

#include <functional>
#include <vector>

#include "run/probe.hpp"

namespace retap::inline run {

/// The probes that are an event when a comparison becomes true. They serve for any game's values.
class ValueThresholds {
 public:
  using Report = std::function<void(const std::string& event)>;

  ValueThresholds(const std::vector<Probe>& probes, Report report);

  /// For a run that begins in the middle: what holds at first may have held before.
  void forget_past();

  /// `is_reported`: it is in the trace, and not only read for a threshold.
  void add(std::string_view name, const Value& value, bool is_reported);
  [[nodiscard]] bool is_reported(std::string_view name) const;

  /// Throws `Error` for one whose value never came, and is not among `known`.
  void require_values(const std::vector<std::string>& known) const;

 private:
  struct Threshold {
    Probe probe;
    bool is_seen = false;
    bool is_reported = false;
    bool holds = false;
  };

  std::vector<Threshold> thresholds_;
  Report report_;
};

}  // namespace retap::inline run
