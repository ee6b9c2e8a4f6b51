#include "run/core_driver.hpp"

#include <algorithm>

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
    } else {
      Sample sample = cue->sample;
      sample.late += due - sample.time;
      sample.time = due;
      if (watch_) watch_(sample);
      latch_ ? latch_->hold(sample) : batch_.push_back(sample);
      if (batch_.size() >= kSamplesInBatch) feed_batch();
    }
    time_ = due;
    feed.pop();
  }
  time_ = std::max(time_, std::min(time, end(feed).value_or(kNever)));
  if (unlatches) latch_->release(time_, batch_);
  feed_batch();
  stop == Stop::frame ? core_.advance(time_, *this) : core_.run_to(time_, *this);
}

void CoreDriver::feed_batch() {
  if (inbox_ != nullptr) {
    for (const Sample& sample : batch_) {
      if (!latch_ || latch_->shows(sample)) inbox_->add(sample);
    }
  }
  core_.feed(batch_, *this);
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
