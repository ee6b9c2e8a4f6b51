#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <optional>
#include <vector>

#include "retap/filters.hpp"
#include "retap/input.hpp"
#include "support/fixed_math.hpp"

// What each filter computes. filter_chain.hpp decides when it runs.
//
// A filter without state is an overload of `shaped`. One with state is a class with three members:
//   tick(input, length)  one step, `length` after the one before; returns the output
//   settled()            whether more ticks with the same input would change nothing
//   jump_to(input)       forgets the past, as if the input had never changed; returns the output
namespace retap {

/// Filters that depend on time run on a grid of this step.
inline constexpr Micros kFilterTick{1'000};

/// In millionths. A stick stays well within this, where products cannot overflow.
inline constexpr std::int64_t kSmallLevel = std::int64_t{1} << 22;

/// How many ticks it takes to cover `span`.
constexpr std::int64_t ticks_in(Micros span) {
  return (span + kFilterTick - Micros{1}) / kFilterTick;
}

inline Fixed length(const Axes& axes) { return length(axes[0], axes[1], axes[2]); }

inline Fixed distance_between(const Axes& a, const Axes& b) {
  return length(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

// ---- Filters without state ----

/// Without an `outer`, the zone has no outer edge.
Axes shaped(const Deadzone& zone, const Axes& input);
Axes shaped(const Clamp& clamp, const Axes& input);
Axes shaped(const Quantize& quantize, const Axes& input);
Axes shaped(const Scale& scale, const Axes& input);
Axes shaped(const Invert& invert, const Axes& input);
Axes shaped(const Curve& curve, const Axes& input);

// ---- Filters with state ----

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

/// How far a low-pass moves in one tick of the grid, by a multiplication in place of a division.
class GridStep {
 public:
  explicit GridStep(Micros rc);

  /// `gap` is between two levels within `kSmallLevel`.
  std::int64_t operator()(std::int64_t gap) const {
    assert(gap >= -2 * kSmallLevel && gap <= 2 * kSmallLevel);
    const std::int64_t rounded = (gap * factor_ + half_) >> bits_;
    if (rounded != 0) [[likely]]
      return rounded;
    return std::clamp<std::int64_t>(gap, -1, 1);
  }

 private:
  int bits_;
  std::int64_t half_;
  std::int64_t factor_;
};

class LowpassState {
 public:
  explicit LowpassState(const Lowpass& settings) : rc_(settings.rc), grid_step_(rc_) {}

  [[nodiscard]] GridStep grid_step() const { return grid_step_; }

  Axes tick(const Axes& input, Micros length);
  [[nodiscard]] bool settled() const { return arrived_; }
  Axes jump_to(const Axes& input) {
    arrived_ = true;
    return output_ = input;
  }

 private:
  Micros rc_;
  GridStep grid_step_;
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
  Micros held_for_{};  ///< since the stick began to move; stops at the timeout
  bool settled_ = true;
  Micros still_for_{};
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

// ---- Motion controls ----

class TiltState {
 public:
  explicit TiltState(const Tilt& settings) : settings_(settings) {}

  Axes tick(const Axes& gravity, Micros length);
  [[nodiscard]] bool settled() const { return !calibrating_; }
  Axes jump_to(const Axes& gravity);

 private:
  void calibrate(const Axes& gravity, const Axes& angles, Micros length);

  Tilt settings_;
  Axes output_{};
  std::optional<Axes> neutral_;
  Axes still_at_{};
  Micros still_for_{};
  bool calibrating_ = false;
};

/// Empty if the camera does not see two separate dots. `dots` is x and y of one, then the other.
std::optional<Axes> locate_pointer(const IrPointer& settings, const std::array<Fixed, 4>& dots);

}  // namespace retap
