#pragma once

#include "retap/input.hpp"
#include "support/fixed_math.hpp"

namespace retap {

/// Filters that depend on time run on a grid of this step.
inline constexpr Micros kFilterTick{1'000};

/// In millionths. A stick stays well within this, where arithmetic can take short cuts.
inline constexpr std::int64_t kSmallLevel = std::int64_t{1} << 22;

/// How many ticks it takes to cover `span`.
constexpr std::int64_t ticks_in(Micros span) {
  return (span + kFilterTick - Micros{1}) / kFilterTick;
}

inline Fixed length(const Axes& axes) { return length(axes[0], axes[1], axes[2]); }

inline Fixed distance_between(const Axes& a, const Axes& b) {
  return length(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

}  // namespace retap
