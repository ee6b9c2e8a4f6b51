#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "feeds/live/follower.hpp"
#include "model/cut_state.hpp"

namespace retap {

/// What the forgotten part of a play has left standing: the controls that are held, the players'
/// devices and contexts, and the commands that are still in force.
class LostPast {
 public:
  /// `header` is of a game's take.
  explicit LostPast(const TakeHeader& header) : follower_(header) {}

  void add(const TakeHeader& header, const Record& record);

  /// Records at `end` that lead a fresh core to that state. They point into `texts`.
  [[nodiscard]] std::vector<Record> standing(const TakeHeader& header,
                                             std::deque<std::string>& texts) const;

  [[nodiscard]] Micros end() const { return end_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::optional<Record> last_sync() const;

 private:
  void add_command(const Command& command);

  Follower follower_;
  CutState held_;
  std::vector<Command> in_force_;  ///< but for contexts, which bindings switch too
  std::optional<Micros> sync_time_;
  std::string sync_name_;
  std::int64_t frames_ = 0;
  Micros end_{};
};

}  // namespace retap
