#include "support/fixed_math.hpp"

#include <array>
#include <bit>
#include <cassert>
#include <cstdlib>

namespace retap {
namespace {

// Series and rotations work in these finer units, and round to millionths once.
constexpr int kFineBits = 30;
constexpr std::int64_t kFineOne = std::int64_t{1} << kFineBits;
constexpr std::int64_t kFinePi = 3'373'259'426;
constexpr std::int64_t kFineLn2 = 744'261'118;

constexpr std::int64_t kQuarterTurn = 90 * Fixed::kOne;

// clang-format off
/// atan(2^-i), in billionths of a degree.
constexpr std::array<std::int64_t, 32> kArcTangents{
    45'000'000'000, 26'565'051'177, 14'036'243'468, 7'125'016'349, 3'576'334'375, 1'789'910'608,
    895'173'710, 447'614'171, 223'810'500, 111'905'677, 55'952'892, 27'976'453, 13'988'227,
    6'994'114, 3'497'057, 1'748'528, 874'264, 437'132, 218'566, 109'283, 54'642, 27'321, 13'660,
    6'830, 3'415, 1'708, 854, 427, 213, 107, 53, 27};
// clang-format on

int bits_in(std::int64_t number) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::abs(number))));
}

std::int64_t shifted_left(std::int64_t number, int bits) {
  return bits >= 0 ? number * (std::int64_t{1} << bits) : number / (std::int64_t{1} << -bits);
}

std::int64_t rounded_division(std::int64_t number, std::int64_t divisor) {
  return (number + (number < 0 ? -divisor : divisor) / 2) / divisor;
}

/// Each squaring of the mantissa gives one more bit.
std::int64_t fine_log2(std::int64_t number) {
  const int whole = bits_in(number) - 1;
  std::int64_t mantissa = shifted_left(number, kFineBits - whole);
  std::int64_t logarithm = whole * kFineOne;
  for (std::int64_t bit = kFineOne / 2; bit > 0; bit /= 2) {
    mantissa = mantissa * mantissa / kFineOne;
    if (mantissa >= 2 * kFineOne) {
      mantissa /= 2;
      logarithm += bit;
    }
  }
  return logarithm;
}

/// For a fraction from 0 to 1.
std::int64_t fine_exp2(std::int64_t fraction) {
  const std::int64_t exponent = fraction * kFineLn2 / kFineOne;
  std::int64_t sum = 0;
  std::int64_t term = kFineOne;
  for (std::int64_t n = 1; term != 0; ++n) {
    sum += term;
    term = rounded_division(term * exponent, n * kFineOne);
  }
  return sum;
}

}  // namespace

Division wide_mul_div(std::int64_t a, std::int64_t b, std::int64_t divisor) {
  assert(divisor > 0);
  const std::int64_t sign = (a < 0) == (b < 0) ? 1 : -1;
  if (bits_in(a) + bits_in(b) <= 63) return {saturate(a * b / divisor), a * b % divisor};

  // Long multiplication, a bit of `b` at a time, that keeps only the quotient and the remainder.
  const auto modulus = static_cast<std::uint64_t>(divisor);
  const auto whole = static_cast<std::uint64_t>(std::abs(a) / divisor);
  const auto part = static_cast<std::uint64_t>(std::abs(a) % divisor);
  std::uint64_t quotient = 0;
  std::uint64_t remainder = 0;
  const auto add = [&](std::uint64_t to_quotient, std::uint64_t to_remainder) {
    quotient += to_quotient;
    remainder += to_remainder;
    if (remainder >= modulus) {
      remainder -= modulus;
      ++quotient;
    }
  };
  for (int bit = bits_in(b) - 1; bit >= 0; --bit) {
    add(quotient, remainder);
    if ((std::abs(b) >> bit & 1) != 0) add(whole, part);
    if (quotient > kSaturated) return {sign * kSaturated, 0};
  }
  return {sign * static_cast<std::int64_t>(quotient), sign * static_cast<std::int64_t>(remainder)};
}

Fixed wide_length(Fixed x, Fixed y, Fixed z) {
  const std::array parts{saturate(x.millionths), saturate(y.millionths), saturate(z.millionths)};
  const int excess = std::max({bits_in(parts[0]), bits_in(parts[1]), bits_in(parts[2]), 30}) - 30;
  std::int64_t square = 0;
  for (const std::int64_t part : parts) {
    square += shifted_left(part, -excess) * shifted_left(part, -excess);
  }
  // One of Newton's steps restores the bits that were shifted out.
  const std::int64_t guess = shifted_left(square_root(square), excess);
  std::int64_t other = 0;
  for (const std::int64_t part : parts) other += mul_div(part, part, guess);
  return {saturate((guess + other) / 2)};
}

Fixed power(Fixed base, Fixed exponent) {
  assert(base >= Fixed{} && exponent > Fixed{});
  if (base.millionths == 0) return {};
  const std::int64_t logarithm = mul_div(fine_log2(base.millionths) - fine_log2(Fixed::kOne),
                                         exponent.millionths, Fixed::kOne);
  const std::int64_t doublings = logarithm >> kFineBits;
  const std::int64_t fine = fine_exp2(logarithm & (kFineOne - 1)) * Fixed::kOne;
  if (doublings < -kFineBits) return {};
  if (doublings < kFineBits) {
    return {rounded_division(fine, std::int64_t{1} << (kFineBits - doublings))};
  }
  return {mul_div(fine, std::int64_t{1} << std::min<std::int64_t>(doublings - kFineBits, 32), 1)};
}

Fixed wrap_degrees(Fixed degrees) {
  const std::int64_t angle = degrees.millionths % (4 * kQuarterTurn);
  if (angle > 2 * kQuarterTurn) return {angle - 4 * kQuarterTurn};
  return {angle <= -2 * kQuarterTurn ? angle + 4 * kQuarterTurn : angle};
}

Fixed sin_degrees(Fixed degrees) {
  std::int64_t angle = wrap_degrees(degrees).millionths;
  if (angle > kQuarterTurn) angle = 2 * kQuarterTurn - angle;
  if (angle < -kQuarterTurn) angle = -2 * kQuarterTurn - angle;
  const std::int64_t radians = angle * kFinePi / (2 * kQuarterTurn);
  const std::int64_t square = radians * radians / kFineOne;
  std::int64_t sum = 0;
  std::int64_t term = radians;
  for (std::int64_t n = 2; term != 0; n += 2) {
    sum += term;
    term = -term * square / (n * (n + 1) * kFineOne);
  }
  return {rounded_division(sum * Fixed::kOne, kFineOne)};
}

Fixed cos_degrees(Fixed degrees) {
  return sin_degrees(wrap_degrees(degrees) + Fixed{kQuarterTurn});
}

// CORDIC: turns the vector onto the x axis by ever smaller known angles, and adds those up.
Fixed atan2_degrees(Fixed y, Fixed x) {
  if (y.millionths == 0) return {x.millionths < 0 ? 2 * kQuarterTurn : 0};
  const int room = 58 - std::max(bits_in(x.millionths), bits_in(y.millionths));
  std::int64_t across = shifted_left(std::abs(x.millionths), room);
  std::int64_t up = shifted_left(std::abs(y.millionths), room);
  std::int64_t billionths = 0;
  for (std::size_t i = 0; i < kArcTangents.size(); ++i) {
    const std::int64_t turn = up < 0 ? -1 : 1;
    const std::int64_t before = across;
    across += turn * (up >> i);
    up -= turn * (before >> i);
    billionths += turn * kArcTangents[i];
  }
  const std::int64_t acute = rounded_division(billionths, 1000);
  const std::int64_t angle = x.millionths < 0 ? 2 * kQuarterTurn - acute : acute;
  return wrap_degrees({y.millionths < 0 ? -angle : angle});
}

}  // namespace retap
