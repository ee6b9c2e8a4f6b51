#include "run/core_driver.hpp"

#include <algorithm>
#include <utility>

namespace retap::inline run {
namespace {

bool is_state(const Sample& sample) {
  return sample.kind == SampleKind::value && control_type(sample.control) != ControlType::relative;
}

Control other_axis_of_stick(Control control) {
  switch (control) {
    case Control::pad_leftx:
      return Control::pad_lefty;
    case Control::pad_lefty:
      return Control::pad_leftx;
    case Control::pad_rightx:
      return Control::pad_righty;
    case Control::pad_righty:
      return Control::pad_rightx;
    default:
      return Control::none;
  }
}

constexpr std::size_t kSamplesInBatch = 256;

}  // namespace

void Latch::release(Micros time, std::vector<Sample>& samples) {
  for (Sample& sample : held_) {
    sample.late += time - sample.time;
    sample.time = time;
    sample.polled = polled_;
  }
  if (polled_) {
    release_polled(samples);
  } else {
    samples.insert(samples.end(), held_.begin(), held_.end());
  }
  held_.clear();
}

void Latch::release_polled(std::vector<Sample>& samples) {
  std::map<Key, const Sample*> last_change;
  for (const Sample& sample : held_) {
    if (is_state(sample)) last_change[{sample.device, sample.control}] = &sample;
  }
  for (const Sample& sample : held_) {
    samples.push_back(sample);
    if (!is_state(sample)) continue;
    // A poll reads a stick whole, so the axis that changed first waits for the other.
    const auto other = last_change.find({sample.device, other_axis_of_stick(sample.control)});
    const bool other_changed = other != last_change.end();
    if (last_change[{sample.device, sample.control}] != &sample ||
        (other_changed && other->second > &sample)) {
      samples.back().superseded = true;
    } else if (other_changed) {
      samples.push_back(*other->second);
      samples.back().late = sample.late;
    }
  }
}

bool Latch::shows(const Sample& sample) {
  if (!polled_) return true;
  if (!starts_at_rest_ && is_state(sample) && control_type(sample.control) == ControlType::button) {
    // Its first change tells how it stood.
    last_poll_.try_emplace({sample.device, sample.control},
                           Fixed::from_int(sample.value == Fixed{} ? 1 : 0));
  }
  if (sample.superseded || sample.kind == SampleKind::repeat) return false;
  if (sample.kind == SampleKind::blur) last_poll_.clear();
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    std::erase_if(last_poll_,
                  [&](const auto& entry) { return entry.first.first == sample.device; });
  }
  if (!is_state(sample)) return true;
  const auto [last, is_first] = last_poll_.try_emplace({sample.device, sample.control});
  return std::exchange(last->second, sample.value) != sample.value ||
         (is_first && !starts_at_rest_);
}

CoreDriver::CoreDriver(Input core, Sampler sampler, std::optional<Micros> length, GameInbox* inbox)
    : core_(std::move(core)), sampler_(sampler), inbox_(inbox), end_(length) {
  if (sampler != Sampler::timed) latch_.emplace(sampler, true);
}

void CoreDriver::set_sampler(Sampler sampler) {
  if (std::exchange(sampler_, sampler) == sampler) return;
  latch_.reset();
  if (sampler != Sampler::timed) latch_.emplace(sampler, time_ == Micros{0});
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
      apply_command(*cue->command, due);
      time_ = due;
      feed.pop();
    } else if (cue->is_pause) {
      feed_batch();
      if (due > time_) core_.run_to(due - Micros{1}, *this);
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
  // Cues that come one by one, as a script's do, are gathered for the core's fast path.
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

void CoreDriver::apply_command(const PlacedCommand& placed, Micros time) {
  const CommandResult result = core_.command(time, placed.command, *this);
  if (!result.obeyed() && !placed.may_be_refused) throw Error(placed.place, result.refusal);
}

CommandResult CoreDriver::command(const Command& command) {
  return core_.command(time_, command, *this);
}

void CoreDriver::restart_filters() { core_.restart_filters(time_, *this); }

}  // namespace retap::inline run
