#pragma once

#include <deque>
#include <span>
#include <vector>

#include "run/feed.hpp"

namespace retap::inline feeds {

/// Cues in order of time. Their samples lie side by side, so the core can take many at once.
class CueQueue {
 public:
  [[nodiscard]] bool empty() const { return first_ == samples_.size(); }
  [[nodiscard]] std::size_t size() const { return samples_.size() - first_; }

  void push(const Cue& cue);
  /// Leaves `samples` empty.
  void push_all(std::vector<Sample>& samples);
  void move_all_to(Micros time);

  /// As in `Feed`.
  const Cue* peek();
  void pop();
  std::span<const Sample> pop_samples(Micros last);

 private:
  struct QueuedCommand {
    std::size_t index;  ///< of the sample that holds its time
    std::shared_ptr<const PlacedCommand> command;
  };

  [[nodiscard]] std::size_t next_command() const {
    return commands_.empty() ? samples_.size() : commands_.front().index;
  }
  void forget_popped();

  std::vector<Sample> samples_;
  std::size_t first_ = 0;
  std::deque<QueuedCommand> commands_;
  Cue front_;
};

}  // namespace retap::inline feeds
