#include "chain.hpp"

namespace retap::test {
namespace {

constexpr double kCos30 = 0.866025;

Chain tilt(const std::string& keys = "") {
  return {"axis2", "pad.accel", "{ kind = 'tilt'" + keys + " }"};
}

Chain pointer(const std::string& type, const std::string& keys = "") {
  return {type, "pointer.dots", "{ kind = 'ir_pointer'" + keys + " }"};
}

TEST(Tilt, ReadsRollAndPitchFromGravity) {
  Chain chain = tilt(", calibrate = false");
  EXPECT_THAT(chain.move(0s, 0, 1, 0).at(0s), is(0));
  EXPECT_THAT(chain.move(1s, -0.5, kCos30, 0).at(2s), is_near(30, 0));
  EXPECT_THAT(chain.move(3s, 0, kCos30, 0.5).at(4s), is_near(0, -30));
}

TEST(Tilt, TheFirstStillPoseBecomesLevelAndNoLaterOne) {
  Chain chain = tilt();
  chain.move(0ms, 0, 1, 0).move(300ms, 0, kCos30, -0.5);
  EXPECT_THAT(chain.at(799ms), is_near(0, 30));
  EXPECT_THAT(chain.at(800ms), is(0));
  EXPECT_THAT(chain.move(1s, 0, 0.5, -kCos30).at(10s), is_near(0, 30));
  EXPECT_TRUE(chain.filters.settled());
}

TEST(Tilt, HoldsWhileSwung) {
  EXPECT_THAT(tilt().move(0ms, -0.5, kCos30, 0).move(10ms, 3, 1, 0).at(1s), is_near(30, 0));
}

TEST(IrPointer, PointsOppositeToWhereTheLightsAppear) {
  EXPECT_THAT(pointer("axis2").move(0s, -0.5, 0.2, -0.3, 0.2).at(0s), is(0.4, -0.2));
}

TEST(IrPointer, RollDoesNotMoveThePosition) {
  // Lights at (-0.6, 0) and (-0.4, 0), turned by the angle of a 3-4-5 triangle, in either order.
  EXPECT_THAT(pointer("axis2").move(0s, -0.48, -0.36, -0.32, -0.24).at(0s), is_near(0.5));
  EXPECT_THAT(pointer("axis", ", output = 'roll'").move(0s, -0.32, -0.24, -0.48, -0.36).at(0s),
              is_near(36.87));
}

TEST(IrPointer, DistanceComesFromTheDotsSpacing) {
  EXPECT_THAT(pointer("axis", ", output = 'distance', fov = 90").move(0s, -0.05, 0, 0.05, 0).at(0s),
              is_near(2));
  EXPECT_THAT(pointer("axis3", ", fov = 90").move(0s, 0, 0, 0.2, 0).at(0s), is_near(-0.1, 0, 1));
}

TEST(IrPointer, HoldsWhileItSeesNoTwoDots) {
  EXPECT_THAT(pointer("axis2").move(0s, -0.5, 0, -0.3, 0).move(1s, 0, 0, 0, 0).at(1s), is(0.4));
}

}  // namespace
}  // namespace retap::test
