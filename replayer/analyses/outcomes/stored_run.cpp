#include "analyses/outcomes/stored_run.hpp"

#include <algorithm>
#include <utility>

#include "trace/bindings_in_trace.hpp"

namespace retap::inline analyses {
namespace {

constexpr std::size_t kStoredBlockBytes = std::size_t{64} << 10;
constexpr std::size_t kMostEventNames = 10'000;

}  // namespace

void ValueStats::add(const Value& value) {
  if (changes++ == 0) first = furthest = value;
  last = value;
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return;
  if (std::abs(*number) > distance_between(furthest, 0.0)) furthest = value;
  lowest = std::min(lowest, *number);
  highest = std::max(highest, *number);
  is_whole &= *number == std::trunc(*number);
}

StoredRun::StoredRun(const PlayRun& play) {
  CauseIndex played;
  try {
    summary = play([&](const TraceFrame& frame) {
      store(frame);
      count(frame, played);
    });
  } catch (const RunFailure& broke) {
    if (frames == 0) throw;
    failure = broke.what();
  }
  if (frames == 0) throw RunFailure("the game was still loading when the run ended");
  end_block();
  if (summary.bindings) total_relative_axes();
}

void StoredRun::store(const TraceFrame& frame) {
  if (block_.size() >= kStoredBlockBytes) end_block();
  encoder_.encode(frame, block_);
}

void StoredRun::end_block() {
  file_.append(block_);
  block_starts_.push_back(file_.size());
  block_.clear();
}

void StoredRun::count(const TraceFrame& frame, CauseIndex& played) {
  for (const IndexedEvent& event : played.add_played(frame)) {
    if (!first_press && event.press == event.id) first_press = event.at;
    const std::string name = event.full_name();
    if (events_.size() == kMostEventNames && !events_.contains(name)) continue;
    EventStats& stats = events_[name];
    ++stats.count;
    stats.before_first_press += first_press ? 0 : 1;
    stats.without_press += event.press == EventId::none ? 1 : 0;
  }
  if (frame.loading) return;
  last_frame = {frame.index, frame.time, played.clock().play_time(frame.time)};
  if (frames++ == 0) first_frame = last_frame;
  for (const TraceValue& value : frame.values) {
    ValueStats& stats = values[value.name];
    stats.has_steps &= value.step.has_value();
    stats.changes_within_frames |= stats.changes > 0 && stats.last_change.index == frame.index;
    if (stats.last_change.index + 1 < frame.index) stats.streak = 0;
    if (stats.last_change.index < frame.index)
      stats.longest_streak = std::max(stats.longest_streak, ++stats.streak);
    stats.last_change = last_frame;
    stats.add(value.value);
  }
}

void StoredRun::total_relative_axes() {
  struct Axis {
    ValueStats* stats;
    double movement = 0;
    double total = 0;
  };
  std::map<std::string, Axis> axes;
  for (auto& [name, stats] : values) {
    if (!is_relative_axis(*summary.bindings, name)) continue;
    stats = {.last_change = stats.last_change,
             .longest_streak = frames,
             .is_total = true,
             .has_steps = false};
    axes.emplace(name, Axis{&stats});
  }
  if (axes.empty()) return;
  play_again([&](const TraceFrame& frame) {
    if (frame.loading) return;
    for (const TraceValue& value : frame.values) {
      const auto axis = axes.find(value.name);
      const double* movement = std::get_if<double>(&value.value);
      if (axis != axes.end() && movement != nullptr) axis->second.movement = *movement;
    }
    for (auto& [name, axis] : axes) {
      if (axis.movement != 0 || axis.stats->changes == 0)
        axis.stats->add(axis.total += axis.movement);
    }
  });
}

const TraceFrame* StoredRun::Reader::next() {
  if (used_ == block_.size()) {
    const std::vector<std::uint64_t>& starts = run_->block_starts_;
    if (next_block_ + 1 == starts.size()) return nullptr;
    block_ = run_->file_.read(starts[next_block_], starts[next_block_ + 1] - starts[next_block_]);
    ++next_block_;
    used_ = 0;
  }
  std::string_view rest = std::string_view(block_).substr(used_);
  decoder_.decode(rest, frame_);
  used_ = block_.size() - rest.size();
  return &frame_;
}

RunSummary StoredRun::play_again(const FrameObserver& observer) const {
  Reader reader(*this);
  while (const TraceFrame* frame = reader.next()) observer(*frame);
  return summary;
}

EventStats StoredRun::stats_of(const TraceEvent& event) const {
  const auto found = events_.find(event.full_name());
  return found != events_.end() ? found->second : EventStats{};
}

double distance_between(const Value& one, const Value& other) {
  const double* first = std::get_if<double>(&one);
  const double* second = std::get_if<double>(&other);
  if (first != nullptr && second != nullptr) return std::abs(*first - *second);
  return one == other ? 0 : HUGE_VAL;
}

}  // namespace retap::inline analyses
