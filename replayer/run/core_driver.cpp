#include "run/core_driver.hpp"

#include <algorithm>
#include <utility>

namespace retap {
namespace {

constexpr std::size_t kSamplesInBatch = 256;

}  // namespace

CoreDriver::CoreDriver(const Bindings& bindings, Sampler sampler, std::optional<Micros> length,
                       GameInbox* inbox)
    : core_(bindings), inbox_(inbox), end_(length) {
  if (sampler != Sampler::timed) latch_.emplace(sampler);
}

std::optional<Micros> CoreDriver::end(Feed& feed) {
  if (!end_ && feed.peek() == nullptr && !feed.waiting()) {
    end_ = std::max(time_, feed.default_end());
  }
  return end_;
}

void CoreDriver::play_until(Feed& feed, Micros time, Stop stop) {
  const Micros last = std::min(time, end_.value_or(kNever));
  const bool unlatches = latch_ && stop != Stop::step;
  while (const Cue* cue = feed.peek()) {
    // A feed that waits on the game may name a time that the core has passed.
    const Micros due = std::max(cue->sample.time, time_);
    // A command follows the frame of its instant, unless no other frame would be left to see it.
    if (due > last || (cue->command && due == time && due != end_)) break;
    if (cue->command) {
      if (unlatches && due == last) latch_->release(last, batch_);
      feed_batch();
      obey(*cue->command, due);
      time_ = due;
      feed.pop();
    } else {
      take_samples(feed, cue->sample, last);
    }
  }
  time_ = std::max(time_, std::min(time, end(feed).value_or(kNever)));
  if (unlatches) latch_->release(time_, batch_);
  feed_batch();
  stop == Stop::frame ? core_.advance(time_, *this) : core_.run_to(time_, *this);
}

void CoreDriver::take_samples(Feed& feed, const Sample& next, Micros last) {
  Sample sample = next;
  if (sample.time < time_) {
    sample.late += time_ - std::exchange(sample.time, time_);
  } else if (const std::span<const Sample> samples = feed.pop_samples(last); !samples.empty()) {
    return pass_on(samples);
  }
  pass_on({&sample, 1});
  feed.pop();
}

void CoreDriver::pass_on(std::span<const Sample> samples) {
  time_ = samples.back().time;
  if (watch_) std::ranges::for_each(samples, std::ref(watch_));
  if (latch_) return latch_->hold(samples);
  if (samples.size() == 1 && batch_.size() < kSamplesInBatch) return batch_.push_back(samples[0]);
  feed_batch();
  feed_core(samples);
}

void CoreDriver::feed_core(std::span<const Sample> samples) {
  if (inbox_ != nullptr && latch_) {
    for (const Sample& sample : samples) {
      if (latch_->shows(sample)) inbox_->add({&sample, 1});
    }
  } else if (inbox_ != nullptr) {
    inbox_->add(samples);
  }
  core_.feed(samples, *this);
}

void CoreDriver::feed_batch() {
  if (batch_.empty()) return;
  feed_core(batch_);
  batch_.clear();
}

void CoreDriver::obey(const PlacedCommand& placed, Micros time) {
  const CommandResult result = core_.command(time, placed.command, *this);
  if (!result.obeyed() && !placed.may_be_refused) throw Error(placed.place, result.refusal);
}

CommandResult CoreDriver::command(const Command& command) {
  return core_.command(time_, command, *this);
}

void CoreDriver::restart_filters() { core_.restart_filters(time_, *this); }

}  // namespace retap
