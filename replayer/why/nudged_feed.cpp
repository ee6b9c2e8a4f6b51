#include "why/nudged_feed.hpp"

#include <algorithm>

#include "run/control_samples.hpp"

namespace retap {

const Cue* NudgedFeed::peek() {
  if (!done_) {
    const Cue* cue = feed_->peek();
    const Micros first = nudge_.press + std::min(nudge_.press_by, Micros{0});
    if (cue != nullptr && clock_.play_time(cue->sample.device_time()) >= first) move_press();
  }
  return moved_.empty() ? feed_->peek() : &moved_.front();
}

void NudgedFeed::move_press() {
  done_ = true;
  const Micros last = nudge_.release == kNever
                          ? nudge_.press + std::max(nudge_.press_by, Micros{0})
                          : nudge_.release + std::max(nudge_.release_by, Micros{0});
  for (; feed_->peek() != nullptr; feed_->pop()) {
    Cue cue = *feed_->peek();
    Sample& sample = cue.sample;
    const Micros at = clock_.play_time(sample.device_time());
    if (at > last) break;
    if (is_sample_of(nudge_.control, sample)) sample.time += moved_time(at) - at;
    moved_.push_back(std::move(cue));
  }
  std::ranges::stable_sort(moved_, {}, [](const Cue& cue) { return cue.sample.time; });
}

/// An analog control has samples around its press too, and they all keep their order.
Micros NudgedFeed::moved_time(Micros at) const {
  const Micros press = nudge_.press + nudge_.press_by;
  const Micros release = nudge_.release + nudge_.release_by;
  if (at < nudge_.press) return std::min(at, press);
  if (at < nudge_.release) return std::min(at + nudge_.press_by, release);
  return at == nudge_.release ? release : std::max(at, release);
}

void NudgedFeed::on_frame(const TraceFrame& frame) {
  clock_.add(frame);
  feed_->on_frame(frame);
}

}  // namespace retap
