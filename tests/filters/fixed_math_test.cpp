#include "support/fixed_math.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "support/numbers.hpp"

namespace retap {
namespace {

__extension__ using Wide = __int128;

/// Of any size up to 2^59, with either sign.
std::int64_t any_size(SplitMix64& random) {
  const auto bits = static_cast<std::int64_t>(random.next());
  return bits >> (4 + random.next() % 60);
}

TEST(FixedMath, MulDivIsExactOrSaturates) {
  SplitMix64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const std::int64_t a = any_size(random);
    const std::int64_t b = any_size(random);
    const std::int64_t divisor = std::abs(any_size(random)) + 1;
    const Wide exact = std::clamp<Wide>(Wide{a} * b / divisor, -kSaturated, kSaturated);
    ASSERT_EQ(mul_div(a, b, divisor), static_cast<std::int64_t>(exact));
  }
}

TEST(FixedMath, LengthIsRightToAMillionthAtAnyUsefulSize) {
  SplitMix64 random(2);
  for (int i = 0; i < 20'000; ++i) {
    const std::int64_t x = any_size(random) / 64;
    const std::int64_t y = any_size(random) / 64;
    const Wide size = length({x}, {y}).millionths;
    const Wide square = Wide{x} * x + Wide{y} * y;
    ASSERT_TRUE(size * size <= square + 2 * size && (size + 2) * (size + 2) > square)
        << x << " " << y;
    ASSERT_EQ(length({}, {y}).millionths, std::abs(y));
  }
}

TEST(FixedMath, AnglesAgreeWithTheStandardLibrary) {
  for (int tenths = -7200; tenths <= 7200; tenths += 3) {
    const Fixed degrees{tenths * Fixed::kOne / 10};
    const double radians = tenths * std::numbers::pi / 1800;
    ASSERT_NEAR(sin_degrees(degrees).to_double(), std::sin(radians), 6e-7);
    ASSERT_NEAR(cos_degrees(degrees).to_double(), std::cos(radians), 6e-7);
    const Fixed angle = atan2_degrees(Fixed::from_double(1e6 * std::sin(radians)),
                                      Fixed::from_double(1e6 * std::cos(radians)));
    ASSERT_EQ(angle.millionths, wrap_degrees(degrees).millionths);
  }
  EXPECT_EQ(atan2_degrees({}, {}), Fixed{});
}

TEST(FixedMath, PowersAgreeWithTheStandardLibrary) {
  for (const double exponent : {0.01, 0.5, 1.0, 1.7, 3.0}) {
    for (const double base : {0.0, 0.000001, 0.1, 0.5, 0.999, 1.0, 1.414, 80.0, 32767.0}) {
      const double exact = std::min(std::pow(base, exponent), 1e12);
      EXPECT_NEAR(power(Fixed::from_double(base), Fixed::from_double(exponent)).to_double(), exact,
                  6e-7 + exact * 2e-8);
    }
  }
  EXPECT_EQ(power(Fixed::from_int(32767), Fixed::from_int(100)).millionths, kSaturated);
}

}  // namespace
}  // namespace retap
