#include "compare/series.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "expect/bindings_in_trace.hpp"

namespace retap {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

std::vector<PlayedValue> running_total(const std::vector<PlayedValue>& changes,
                                       std::size_t frames) {
  std::vector<PlayedValue> totals;
  double total = 0;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const double* movement = std::get_if<double>(&changes[index].value);
    if (movement == nullptr || (*movement == 0 && index > 0)) continue;
    const std::size_t end = index + 1 < changes.size() ? changes[index + 1].frame : frames;
    for (std::size_t frame = changes[index].frame; frame < end; ++frame) {
      totals.push_back({total += *movement, frame});
    }
  }
  return totals;
}

}  // namespace

Series::Series(const Outcomes& run, std::string_view name) : run_(&run) {
  if (const auto found = run.values.find(name); found != run.values.end()) changes_ = found->second;
}

std::size_t Series::changes_until(Micros time) const {
  const auto time_of = [this](const PlayedValue& change) { return run_->frames[change.frame].at; };
  return std::ranges::upper_bound(changes_, time, {}, time_of) - changes_.begin();
}

const Value* Series::at(Micros time) const {
  const std::size_t count = changes_until(time);
  return count == 0 ? nullptr : &changes_[count - 1].value;
}

double Series::distance(const Value& value, Micros time, Micros reach) const {
  const std::size_t first = std::max<std::size_t>(changes_until(time - reach), 1) - 1;
  const double* number = std::get_if<double>(&value);
  double nearest = kFar;
  bool has_lower = false;
  bool has_higher = false;
  for (const PlayedValue& change : changes_.subspan(first, changes_until(time + reach) - first)) {
    nearest = std::min(nearest, distance_between(value, change.value));
    if (const double* read = std::get_if<double>(&change.value); read && number) {
      (*read < *number ? has_lower : has_higher) = true;
    }
  }
  return has_lower && has_higher ? 0 : nearest;
}

double Series::range() const {
  double lowest = kFar;
  double highest = -kFar;
  for (const PlayedValue& change : changes_) {
    if (const double* number = std::get_if<double>(&change.value)) {
      lowest = std::min(lowest, *number);
      highest = std::max(highest, *number);
    }
  }
  return std::max(0.0, highest - lowest);
}

bool Series::has_steps() const {
  return !changes_.empty() && std::ranges::all_of(changes_, [](const PlayedValue& change) {
    return change.step.has_value();
  });
}

bool Series::changes_within_frames() const {
  return std::ranges::adjacent_find(changes_, {}, &PlayedValue::frame) != changes_.end();
}

double distance_between(const Value& one, const Value& other) {
  const double* first = std::get_if<double>(&one);
  const double* second = std::get_if<double>(&other);
  if (first != nullptr && second != nullptr) return std::abs(*first - *second);
  return one == other ? 0 : kFar;
}

void total_relative_axes(Outcomes& run) {
  if (!run.summary.bindings) return;
  for (auto& [name, changes] : run.values) {
    if (is_relative_axis(*run.summary.bindings, name))
      changes = running_total(changes, run.frames.size());
  }
}

}  // namespace retap
