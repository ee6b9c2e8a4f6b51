#include "feeds/cue_queue.hpp"

#include <algorithm>

namespace retap::inline feeds {

void CueQueue::forget_popped() {
  if (first_ < size()) return;
  samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(first_));
  for (QueuedCommand& queued : commands_) queued.index -= first_;
  first_ = 0;
}

void CueQueue::push(const Cue& cue) {
  forget_popped();
  if (cue.command) commands_.push_back({samples_.size(), cue.command});
  samples_.push_back(cue.sample);
}

void CueQueue::push_all(std::vector<Sample>& samples) {
  forget_popped();
  if (samples_.empty()) return samples_.swap(samples);
  samples_.insert(samples_.end(), samples.begin(), samples.end());
  samples.clear();
}

void CueQueue::move_all_to(Micros time) {
  for (Sample& sample : samples_) {
    sample.time = time;
    sample.late = Micros{0};
  }
}

const Cue* CueQueue::peek() {
  if (empty()) return nullptr;
  front_.sample = samples_[first_];
  front_.command = first_ == next_command() ? commands_.front().command : nullptr;
  return &front_;
}

void CueQueue::pop() {
  if (first_ == next_command()) commands_.pop_front();
  ++first_;
}

std::span<const Sample> CueQueue::pop_samples(Micros last) {
  const auto ahead = std::span(samples_).subspan(first_, next_command() - first_);
  // A search from the front is the quicker, since the processor foresees all but its last step.
  const auto is_later = [last](const Sample& sample) { return sample.time > last; };
  const std::span due(ahead.begin(), std::ranges::find_if(ahead, is_later));
  first_ += due.size();
  return due;
}

}  // namespace retap::inline feeds
