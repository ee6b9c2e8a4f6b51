#include "analyses/compare/run_pair.hpp"

#include <algorithm>
#include <utility>

namespace retap::inline analyses {
namespace {

// A window reaches this far each way, and at least this many frames.
constexpr Micros kWindowReach = std::chrono::seconds{2};
constexpr std::size_t kWindowFrames = 6;

}  // namespace

std::size_t Series::changes_until(Micros time) const {
  return std::ranges::upper_bound(changes_, time, {}, &PlayedValue::at) - changes_.begin();
}

const Value* Series::at(Micros time) const {
  const std::size_t count = changes_until(time);
  return count == 0 ? nullptr : &changes_[count - 1].value;
}

double Series::distance(const Value& value, Micros time, Micros reach) const {
  const double* number = std::get_if<double>(&value);
  double nearest = HUGE_VAL;
  bool has_lower = false;
  bool has_higher = false;
  const std::size_t end = changes_until(time + reach);
  for (std::size_t place = std::max<std::size_t>(changes_until(time - reach), 1) - 1; place < end;
       ++place) {
    nearest = std::min(nearest, distance_between(value, changes_[place].value));
    if (const double* read = std::get_if<double>(&changes_[place].value); read && number) {
      (*read < *number ? has_lower : has_higher) = true;
    }
  }
  return has_lower && has_higher ? 0 : nearest;
}

Series& RunWindow::follow(const std::string& name) {
  Series& series = series_[name];
  const auto stats = run_->values.find(name);
  if (stats != run_->values.end() && stats->second.is_total) totals_.emplace(name, Total{&series});
  return series;
}

void RunWindow::move_to(Micros at) {
  const auto reaches_far_enough = [&] {
    return frames_.size() >= kWindowFrames && frames_.back().at > at + kWindowReach &&
           frames_[frames_.size() - kWindowFrames].at > at;
  };
  while (!reaches_far_enough() && read_frame()) forget_before(at);
}

bool RunWindow::read_frame() {
  const TraceFrame* frame = reader_.next();
  if (frame == nullptr) return false;
  clock_.add(*frame);
  const Micros length = frame->time - std::exchange(last_time_, frame->time);
  if (frame->loading) return true;
  const Micros at = clock_.play_time(frame->time);
  frames_.push_back({frame->index, frame->time, at, length});

  for (const TraceValue& value : frame->values) {
    if (const auto total = totals_.find(value.name); total != totals_.end()) {
      if (const double* movement = std::get_if<double>(&value.value))
        total->second.movement = *movement;
    } else if (const auto series = series_.find(value.name); series != series_.end()) {
      series->second.changes_.push_back({value.value, at, value.step});
    }
  }
  for (auto& [name, total] : totals_) {
    if (!total.movement || (*total.movement == 0 && !total.series->changes_.empty())) continue;
    total.series->changes_.push_back({total.sum += *total.movement, at});
  }
  return true;
}

void RunWindow::forget_before(Micros at) {
  while (frames_.size() > kWindowFrames && frames_[kWindowFrames].at < at &&
         frames_.front().at < at - kWindowReach) {
    frames_.pop_front();
  }
  for (auto& [name, series] : series_) {
    // The last change before the window still holds within it.
    while (series.changes_.size() > 1 && series.changes_[1].at < frames_.front().at) {
      series.changes_.pop_front();
      series.taken_ -= series.taken_ > 0 ? 1 : 0;
    }
  }
}

std::size_t RunWindow::place_of(Micros at) const {
  const std::size_t place =
      std::ranges::lower_bound(frames_, at, {}, &PlayedFrame::at) - frames_.begin();
  return std::min(place, frames_.size() - 1);
}

Micros RunWindow::span_of_frames(Micros at, std::size_t count) const {
  const auto span_from = [&](std::size_t first) {
    Micros span{};
    for (std::size_t place = first; place < std::min(first + count, frames_.size()); ++place) {
      span += frames_[place].length;
    }
    return span;
  };
  const std::size_t next = place_of(at) + 1;
  return std::max(span_from(next - std::min(next, count)), span_from(next));
}

}  // namespace retap::inline analyses
