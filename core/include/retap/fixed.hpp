#pragma once

#include <compare>
#include <cstdint>

namespace retap {

/// An analog value in millionths. It is an integer so that every CPU gives the same bits, and
/// decimal so that the numbers people write, such as 0.1, are exact.
struct Fixed {
  static constexpr std::int64_t kOne = 1'000'000;

  std::int64_t millionths = 0;

  static constexpr Fixed from_int(std::int64_t whole) { return {whole * kOne}; }

  /// Rounds to the nearest millionth. `number` must be finite and within ±9e12.
  static constexpr Fixed from_double(double number) {
    const auto halves = static_cast<std::int64_t>(number * kOne * 2);
    return {(halves + (halves < 0 ? -1 : 1)) / 2};
  }

  [[nodiscard]] constexpr double to_double() const {
    return static_cast<double>(millionths) / kOne;
  }

  constexpr Fixed operator-() const { return {-millionths}; }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return {a.millionths + b.millionths}; }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return {a.millionths - b.millionths}; }
  friend constexpr std::strong_ordering operator<=>(Fixed, Fixed) = default;
};

}  // namespace retap
