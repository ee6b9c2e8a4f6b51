#include "compare/value_differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compare/series.hpp"
#include "expect/bindings_in_trace.hpp"
#include "expect/wording.hpp"
#include "retap/bindings.hpp"
#include "text/words.hpp"

namespace retap {
namespace {

/// A value may lag by this many frames, and must differ in one more than that, running.
constexpr std::size_t kFramesOfLag = 2;

/// A few phases do not show the worst that a phase can do.
constexpr double kNoiseMargin = 2;
/// More than this share of a value's range is another outcome, even if a phase brings it about.
constexpr double kMostNoise = 0.25;

const Outcomes& slower_of(const RunPair& pair) {
  return pair.run.frames.size() <= pair.reference.frames.size() ? pair.run : pair.reference;
}

/// How far the series lie apart at a play time, once either may lag.
double gap_at(const Series& one, const Series& other, Micros at, Micros reach) {
  const Value* first = one.at(at);
  const Value* second = other.at(at);
  if (first != nullptr && second != nullptr && *first == *second) return 0;
  return std::max(first != nullptr ? other.distance(*first, at, reach) : 0,
                  second != nullptr ? one.distance(*second, at, reach) : 0);
}

bool filters_once_a_frame(const Bindings& bindings) {
  return std::ranges::any_of(bindings.bindings, [](const Binding& binding) {
    return std::ranges::any_of(binding.filters, [](const Filter& filter) {
      const auto* lowpass = std::get_if<Lowpass>(&filter);
      const auto* average = std::get_if<Average>(&filter);
      return (lowpass != nullptr && lowpass->per_frame) || (average != nullptr && average->frames);
    });
  });
}

/// Where two runs should be equal, any gap counts; the first that is plain to see is shown.
class WidestGap {
 public:
  explicit WidestGap(double plain) : plain_(plain) {}

  bool widens(const Value* one, const Value* other) {
    if (one == nullptr && other == nullptr) return false;
    const double gap =
        one != nullptr && other != nullptr ? distance_between(*one, *other) : HUGE_VAL;
    return gap > std::exchange(widest_, std::max(widest_, gap));
  }
  [[nodiscard]] bool is_plain() const { return widest_ > plain_; }

 private:
  double plain_;
  double widest_ = kDefaultTolerance;
};

class ValueComparer {
 public:
  ValueComparer(const RunPair& pair, const std::string& name)
      : pair_(pair), name_(name), ours_(pair.reference, name), theirs_(pair.run, name) {}

  std::optional<Difference> compare(const NoiseOfValue& noise) const {
    const Likeness& likeness = pair_.likeness;
    if (likeness.frames && likeness.samples) return by_frames();
    // A picture shows time passing, so no two schedules draw the same ones.
    if (name_.starts_with("screen.")) return std::nullopt;
    const auto& bindings = pair_.run.summary.bindings;
    const bool is_axis = bindings && is_axis_of(*bindings, name_);
    // The core gives an axis the same course at every rate; only the frames that read it differ.
    if (is_axis && likeness.bindings && !filters_once_a_frame(*bindings)) return std::nullopt;
    if (likeness.samples && ours_.has_steps() && theirs_.has_steps() &&
        (ours_.changes_within_frames() || theirs_.changes_within_frames())) {
      return by_steps();
    }
    return by_course(noise, is_axis && likeness.samples);
  }

 private:
  [[nodiscard]] Difference differ(const PlayedFrame& frame, const Value* ours, const Value* theirs,
                                  const std::string& more = {}) const {
    const auto words = [](const Value* value) {
      return value != nullptr ? value_words(*value) : "not reported";
    };
    return {.kind = DifferenceKind::value,
            .name = quote_if_needed(name_),
            .at = frame.at,
            .time = pair_.run.frames[pair_.run.frame_at(frame.at)].time,
            .words = fmt::format("{} against {}{}", words(theirs), words(ours), more)};
  }

  [[nodiscard]] double range() const { return std::max(ours_.range(), theirs_.range()); }
  [[nodiscard]] double tolerance() const {
    return std::max(kDefaultTolerance, range() * pair_.likeness.tolerance);
  }

  [[nodiscard]] std::optional<Difference> by_frames() const {
    std::optional<Difference> found;
    WidestGap gap(tolerance());
    for (const PlayedFrame& frame : pair_.run.frames) {
      if (frame.at > pair_.horizon() || gap.is_plain()) break;
      const Value* ours = ours_.at(frame.at);
      const Value* theirs = theirs_.at(frame.at);
      if (gap.widens(ours, theirs)) found = differ(frame, ours, theirs);
    }
    return found;
  }

  [[nodiscard]] std::optional<Difference> by_steps() const {
    std::span<const PlayedValue> ours = ours_.changes();
    std::span<const PlayedValue> theirs = theirs_.changes();
    const Value* our_value = nullptr;
    const Value* their_value = nullptr;
    const Micros last = pair_.horizon() - pair_.span_of_frames(pair_.horizon(), 1);
    std::optional<Difference> found;
    for (WidestGap gap(tolerance()); !gap.is_plain() && ours.size() + theirs.size() > 0;) {
      const bool ours_next = theirs.empty() || (!ours.empty() && ours[0].step < theirs[0].step);
      const PlayedValue& next = (ours_next ? ours : theirs)[0];
      const PlayedFrame& frame = (ours_next ? pair_.reference : pair_.run).frames[next.frame];
      if (frame.at > last) break;
      const auto reach_step = [&](std::span<const PlayedValue>& changes, const Value*& value) {
        for (; !changes.empty() && changes[0].step == next.step; changes = changes.subspan(1)) {
          value = &changes[0].value;
        }
      };
      reach_step(ours, our_value);
      reach_step(theirs, their_value);
      if (gap.widens(our_value, their_value)) {
        found = differ(frame, our_value, their_value, fmt::format(", in step {}", *next.step));
      }
    }
    return found;
  }

  /// `exact`: the value is due at its frame's own time, and cannot lag.
  [[nodiscard]] std::optional<Difference> by_course(const NoiseOfValue& noise, bool exact) const {
    const double least = tolerance();
    const double most = least + kMostNoise * range();
    const Outcomes& slower = slower_of(pair_);
    const Outcomes& faster = &slower == &pair_.run ? pair_.reference : pair_.run;
    const Series& sparse = &slower == &pair_.run ? theirs_ : ours_;
    const Series& dense = &slower == &pair_.run ? ours_ : theirs_;
    std::size_t running = 0;
    for (const PlayedFrame& frame : slower.frames) {
      if (frame.at > pair_.horizon()) break;
      const Micros reach = pair_.span_of_frames(frame.at, kFramesOfLag);
      const Value* value = sparse.at(frame.at);
      const double gap = exact && value != nullptr
                             ? dense.distance(*value, frame.at, faster.span_of_frames(frame.at, 1))
                             : gap_at(ours_, theirs_, frame.at, reach);
      const bool apart =
          gap > least &&
          (gap > most || gap > least + kNoiseMargin * noise(name_, frame.at + reach));
      running = apart ? running + 1 : 0;
      if (running > (exact ? 1 : kFramesOfLag))
        return differ(frame, ours_.at(frame.at), theirs_.at(frame.at));
    }
    return std::nullopt;
  }

  const RunPair& pair_;
  const std::string& name_;
  Series ours_;
  Series theirs_;
};

}  // namespace

void PhaseNoise::measure(const Outcomes& run, const Outcomes& shifted) {
  for (const auto& [name, changes] : run.values) {
    const Series ours(run, name);
    const Series theirs(shifted, name);
    std::map<Micros, double>& records = records_.emplace(name, std::map<Micros, double>{})->second;
    double furthest = 0;
    for (const PlayedFrame& frame : run.frames) {
      const double gap = gap_at(ours, theirs, frame.at, run.span_of_frames(frame.at, kFramesOfLag));
      if (gap > furthest && std::isfinite(gap)) records[frame.at] = furthest = gap;
    }
  }
}

double PhaseNoise::until(std::string_view name, Micros at) const {
  double furthest = 0;
  for (auto [entry, end] = records_.equal_range(name); entry != end; ++entry) {
    const auto later = entry->second.upper_bound(at);
    if (later != entry->second.begin()) furthest = std::max(furthest, std::prev(later)->second);
  }
  return furthest;
}

std::vector<Difference> value_differences(const RunPair& pair, const NoiseOfValue& noise) {
  std::set<std::string> names;
  for (const Outcomes* run : {&pair.reference, &pair.run}) {
    for (const auto& [name, changes] : run->values) names.insert(name);
  }
  std::vector<Difference> differences;
  for (const std::string& name : names) {
    if (pair.likeness.ignored.contains(name)) continue;
    if (auto found = ValueComparer(pair, name).compare(noise)) differences.push_back(*found);
  }
  return differences;
}

}  // namespace retap
