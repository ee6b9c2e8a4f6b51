#pragma once

#include <cstdint>
#include <vector>

#include "retap/filters.hpp"
#include "retap/input.hpp"

// The filters that remember. Each has the same three members:
//   tick(input, length)  one step, `length` after the one before; gives the output
//   settled()            whether more ticks with the same input would change nothing
//   jump_to(input)       forgets the past, as if the input had always been there; gives the output
namespace retap {

/// The input of the last few ticks.
class InputHistory {
 public:
  explicit InputHistory(std::int64_t ticks) : inputs_(ticks), repeats_(ticks) {}

  /// Returns the input that leaves: the one from `size()` ticks ago.
  Axes push(const Axes& input);
  void fill(const Axes& input);

  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(inputs_.size()); }
  [[nodiscard]] bool all_alike() const { return repeats_ >= size(); }

 private:
  std::vector<Axes> inputs_;
  std::size_t newest_ = 0;
  std::int64_t repeats_;
};

class LowpassState {
 public:
  explicit LowpassState(const Lowpass& settings) : rc_(settings.rc) {}

  Axes tick(const Axes& input, Micros length);
  [[nodiscard]] bool settled() const { return arrived_; }
  Axes jump_to(const Axes& input);

 private:
  Micros rc_;
  Axes output_{};
  bool arrived_ = true;
};

class AverageState {
 public:
  explicit AverageState(const Average& settings);

  Axes tick(const Axes& input, Micros length);
  [[nodiscard]] bool settled() const { return history_.all_alike(); }
  Axes jump_to(const Axes& input);

 private:
  InputHistory history_;
  // The history's sum is `mean_ * size + remainder_`, which cannot overflow in this form.
  Axes mean_{};
  std::array<std::int64_t, 3> remainder_{};
};

class SettleState {
 public:
  explicit SettleState(const Settle& settings);

  Axes tick(const Axes& input, Micros length);
  [[nodiscard]] bool settled() const { return settled_; }
  Axes jump_to(const Axes& input);

 private:
  Settle settings_;
  InputHistory history_;
  Axes output_{};
  Micros held_for_{};  ///< since the stick set off; stops counting at the time-out
  bool settled_ = true;
  Micros calm_for_{};
};

class SnapbackState {
 public:
  explicit SnapbackState(const Snapback& settings) : settings_(settings) {}

  Axes tick(const Axes& input, Micros length);
  [[nodiscard]] bool settled() const { return pushed_ || guard_left_ <= Micros{}; }
  Axes jump_to(const Axes& input);

 private:
  Snapback settings_;
  Axes last_push_{};
  Micros guard_left_{};
  bool pushed_ = false;
};

}  // namespace retap
