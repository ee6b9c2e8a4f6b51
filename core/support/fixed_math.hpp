#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>

#include "retap/fixed.hpp"

// Arithmetic that gives the same bits on every CPU, and never overflows.
namespace retap {

/// Results stop at plus or minus this, so a few of them can be added safely.
inline constexpr std::int64_t kSaturated = 1'000'000'000'000'000'000;

constexpr std::int64_t saturate(std::int64_t number) {
  return std::clamp(number, -kSaturated, kSaturated);
}

constexpr Fixed magnitude(Fixed number) { return number.millionths < 0 ? -number : number; }

struct Division {
  std::int64_t quotient = 0;
  std::int64_t remainder = 0;  ///< with the sign of the product
};

/// `a * b / divisor` for numbers of any size, rounded towards 0. `divisor` is positive.
Division wide_mul_div(std::int64_t a, std::int64_t b, std::int64_t divisor);
Fixed wide_length(Fixed x, Fixed y, Fixed z);

/// Whether products of such numbers, and sums of three of those, fit in 63 bits.
constexpr bool is_narrow(std::int64_t number) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 29;
  return number > -kLimit && number < kLimit;
}

/// `a * b / divisor`, rounded towards 0. `divisor` is positive.
inline std::int64_t mul_div(std::int64_t a, std::int64_t b, std::int64_t divisor) {
  if (is_narrow(a) && is_narrow(b)) return a * b / divisor;
  return wide_mul_div(a, b, divisor).quotient;
}

/// `number * by / per`, rounded towards 0. `per` is positive.
inline Fixed mul_div(Fixed number, Fixed by, Fixed per) {
  return {mul_div(number.millionths, by.millionths, per.millionths)};
}

inline Fixed multiply(Fixed a, Fixed b) { return mul_div(a, b, Fixed::from_int(1)); }

/// `divisor` is positive.
inline Fixed divide(Fixed number, Fixed divisor) {
  return mul_div(number, Fixed::from_int(1), divisor);
}

/// Rounded down, for `square` from 0 to 2^62.
inline std::int64_t square_root(std::int64_t square) {
  assert(square >= 0);
  // The floating-point root is only a first guess; the integer steps decide the result.
  auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(square)));
  while (root * root > square) --root;
  while ((root + 1) * (root + 1) <= square) ++root;
  return root;
}

/// A vector's length, rounded down.
inline Fixed length(Fixed x, Fixed y, Fixed z = {}) {
  const std::int64_t a = x.millionths;
  const std::int64_t b = y.millionths;
  const std::int64_t c = z.millionths;
  if (!is_narrow(a) || !is_narrow(b) || !is_narrow(c)) return wide_length(x, y, z);
  return {square_root(a * a + b * b + c * c)};
}

/// `base` to the power of `exponent`. `base` is 0 or more, and `exponent` above 0 and at most 100.
Fixed power(Fixed base, Fixed exponent);

Fixed sin_degrees(Fixed degrees);
Fixed cos_degrees(Fixed degrees);

/// The angle of (x, y), anticlockwise from +x: above -180, up to 180. It is 0 for (0, 0).
Fixed atan2_degrees(Fixed y, Fixed x);

/// The same angle, above -180 and up to 180.
Fixed wrap_degrees(Fixed degrees);

}  // namespace retap
