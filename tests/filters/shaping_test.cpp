#include <cmath>

#include "chain.hpp"
#include "support/places.hpp"

namespace retap::test {
namespace {

std::array<double, 3> shape(const std::string& filters, double x, double y = 0) {
  return stick(filters).move(0ms, x, y).at(0ms);
}

TEST(Deadzone, RadialRescalesAndKeepsTheDirection) {
  const std::string zone = "{ kind = 'deadzone', inner = 0.2, outer = 0.9 }";
  EXPECT_THAT(shape(zone, 0.1, 0.1), is(0));
  EXPECT_THAT(shape(zone, -0.55), is(-0.5));
  EXPECT_THAT(shape(zone, 0.33, -0.44), is(0.3, -0.4));
  EXPECT_THAT(shape(zone, 0.15, 0.95), is_near(0.156, 0.988));
}

TEST(Deadzone, AxialTreatsEachAxisAlone) {
  EXPECT_THAT(shape("{ kind = 'deadzone', shape = 'axial', inner = 0.2 }", 0.15, -0.6),
              is(0, -0.5));
}

TEST(Deadzone, WithoutRescalingOnlyTheEdgesChange) {
  const std::string zone = "{ kind = 'deadzone', inner = 0.2, outer = 0.9, rescale = false }";
  EXPECT_THAT(shape(zone, 0.199999), is(0));
  EXPECT_THAT(shape(zone, 0.2), is(0.2));
  EXPECT_THAT(shape(zone, 0.9), is(1));
}

TEST(Deadzone, HasNoOuterEdgeOnAGyro) {
  Chain gyro("axis3", "pad.gyro", "{ kind = 'deadzone', inner = 0.5 }");
  EXPECT_THAT(gyro.move(0ms, 0, 0, -900).at(0ms), is(0, 0, -899.5));
}

TEST(Deadzone, NormalisesSixteenBitRawUnits) {
  Chain raw = stick("{ kind = 'deadzone', inner = 5000, outer = 25000 }", "raw = true");
  EXPECT_THAT(raw.move(0ms, 9000, -12000).at(0ms), is(0.3, -0.4));
}

TEST(Clamp, LimitsTheLengthOrEachAxis) {
  EXPECT_THAT(shape("{ kind = 'clamp', max = 0.5 }", 0.6, -0.8), is(0.3, -0.4));
  EXPECT_THAT(shape("{ kind = 'clamp', shape = 'axial', max = 0.7 }", 0.6, -0.8), is(0.6, -0.7));
  EXPECT_THAT(shape("{ kind = 'clamp', min = 0.1 }", 0.6, -0.8), is(0.6, 0.1));
}

TEST(Clamp, GivesTheNextFilterNoAxisThatTheControlLacks) {
  EXPECT_THAT(shape("{ kind = 'clamp', shape = 'axial', min = 0.5, max = 1 }, { kind = 'clamp' }",
                    0.7, 0.7),
              is(0.7, 0.7));
}

TEST(Quantize, RoundsAlikeOnBothSides) {
  EXPECT_THAT(shape("{ kind = 'quantize', step = 0.25 }", 0.4, -0.4), is(0.5, -0.5));
  EXPECT_THAT(shape("{ kind = 'quantize', step = 0.25, rounding = 'truncate' }", 0.4, -0.4),
              is(0.25, -0.25));
}

TEST(ScaleAndInvert, ActOnAllAxesOrOnEach) {
  EXPECT_THAT(shape("{ kind = 'scale', by = 3, per = 2 }", 0.2, -1), is(0.3, -1.5));
  EXPECT_THAT(shape("{ kind = 'scale', by = [2, -1] }", 0.2, 0.5), is(0.4, -0.5));
  EXPECT_THAT(shape("{ kind = 'invert' }", 0.2, 0.5), is(-0.2, -0.5));
  EXPECT_THAT(shape("{ kind = 'invert', y = true }", 0.2, 0.5), is(0.2, -0.5));
  EXPECT_THAT(shape("{ kind = 'invert', axis = 'x' }", 0.2, 0.5), is(-0.2, 0.5));
}

TEST(Curve, RaisesToAPowerOrFollowsPoints) {
  EXPECT_THAT(shape("{ kind = 'curve', exponent = 2 }", -0.3, 0.4), is(-0.15, 0.2));
  EXPECT_THAT(shape("{ kind = 'curve', shape = 'axial', exponent = 0.5 }", -0.25, 1), is(-0.5, 1));
  const std::string points = "{ kind = 'curve', points = [[0.5, 1], [0.9, 5]] }";
  EXPECT_THAT(shape(points, 0.25), is(0.5));
  EXPECT_THAT(shape(points, 0, -0.7), is(0, -3));
  EXPECT_THAT(shape(points, 1), is(5));
  EXPECT_THAT(shape("{ kind = 'curve', points = [[-0.5, 0], [1, 3]] }", -1, 0), is(0, 1));
}

TEST(Filters, RunInTheOrderWritten) {
  EXPECT_THAT(shape("{ kind = 'scale', by = 4 }, { kind = 'clamp' }", 0.5), is(1));
  EXPECT_THAT(shape("{ kind = 'clamp' }, { kind = 'scale', by = 4 }", 0.5), is(2));
}

std::array<double, 3> melee_formula(double x, double y) {
  const double radius = std::sqrt(x * x + y * y);
  const auto axis = [&](double part) {
    if (radius > 80) part = std::trunc(part * 80 / radius);
    return std::abs(part) < 23 ? 0 : part / 80;
  };
  return {axis(x), axis(y), 0};
}

TEST(Melee, TheBindingsGiveTheGamesValueForEveryPairOfBytes) {
  Chain chain(load_bindings(source_path("fixtures/melee/bindings.toml")));
  for (int x = -128; x < 128; ++x) {
    for (int y = -128; y < 128; ++y) {
      ASSERT_EQ(chain.move(0ms, x, y).at(0ms), melee_formula(x, y)) << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace retap::test
