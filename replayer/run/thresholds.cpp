#include "run/thresholds.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace retap::inline run {

ValueThresholds::ValueThresholds(const std::vector<Probe>& probes, Report report)
    : report_(std::move(report)) {
  for (const Probe& probe : probes) {
    if (probe.threshold) thresholds_.push_back({probe});
  }
}

void ValueThresholds::forget_past() {
  for (Threshold& threshold : thresholds_) threshold.holds = threshold.is_seen = true;
}

void ValueThresholds::add(std::string_view name, const Value& value, bool is_reported) {
  for (Threshold& threshold : thresholds_) {
    const Condition& condition = *threshold.probe.threshold;
    if (name != condition.name) continue;
    threshold.is_seen = true;
    threshold.is_reported |= is_reported;
    const bool held = std::exchange(threshold.holds, condition.holds_for(value));
    if (threshold.holds && !held) report_(threshold.probe.name);
  }
}

bool ValueThresholds::is_reported(std::string_view name) const {
  return std::ranges::any_of(thresholds_, [&](const Threshold& threshold) {
    return threshold.is_reported && threshold.probe.threshold->name == name;
  });
}

void ValueThresholds::require_values(const std::vector<std::string>& known) const {
  for (const Threshold& threshold : thresholds_) {
    const std::string& name = threshold.probe.threshold->name;
    if (threshold.is_seen || std::ranges::count(known, name) > 0) continue;
    throw Error(threshold.probe.place,
                "the game reports no value " + in_quotes(name) + did_you_mean(name, known));
  }
}

}  // namespace retap::inline run
