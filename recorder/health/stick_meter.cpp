#include "health/stick_meter.hpp"

#include <algorithm>
#include <cmath>

namespace retap {
namespace {

constexpr double kWidestStay = 0.1;
constexpr double kShortestRestSeconds = 0.25;
constexpr double kFarthestRest = 0.35;        // worn sticks rest at over 0.2
constexpr double kHiddenShareOfRests = 0.95;  // the others may be a gentle thumb
constexpr int kDeadZoneMarginHundredths = 2;

}  // namespace

void StickRange::include(StickPoint point) {
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    lowest[axis] = std::min(lowest[axis], point[axis]);
    highest[axis] = std::max(highest[axis], point[axis]);
  }
}

void StickMeter::move(Micros time, std::size_t axis, double value) {
  wait_until(time);
  point_[axis] = value;
  range_.include(point_);
  stay_.box.include(point_);
  if (stay_.box.highest[axis] - stay_.box.lowest[axis] > kWidestStay) end_stay();
}

void StickMeter::wait_until(Micros time) {
  if (time <= now_) return;
  const double seconds = std::chrono::duration<double>(time - now_).count();
  now_ = time;
  stay_.seconds += seconds;
  for (std::size_t axis = 0; axis < point_.size(); ++axis) {
    stay_.sum[axis] += seconds * point_[axis];
    stay_.squares += seconds * point_[axis] * point_[axis];
  }
}

void StickMeter::end_stay() {
  const Stay stay = stay_;
  stay_ = {{point_, point_}};
  if (stay.seconds < kShortestRestSeconds) return;
  const double radius = std::hypot(stay.sum[0], stay.sum[1]) / stay.seconds;
  if (radius > kFarthestRest) return;
  const double variance = std::max(stay.squares / stay.seconds - radius * radius, 0.0);
  rest_seconds_ += stay.seconds;
  rest_sum_ = {rest_sum_[0] + stay.sum[0], rest_sum_[1] + stay.sum[1]};
  rest_variance_sum_ += variance * stay.seconds;
  const double reach = radius + 3 * std::sqrt(variance);
  constexpr double kRoundingError = 1e-3;
  seconds_by_reach_[static_cast<std::size_t>(std::ceil(reach * 100 - kRoundingError))] +=
      stay.seconds;
}

std::optional<StickRest> StickMeter::rest(Micros end_time) const {
  StickMeter ended = *this;
  ended.wait_until(end_time);
  ended.end_stay();
  const double seconds = ended.rest_seconds_;
  if (seconds == 0) return std::nullopt;
  int hundredths = 0;
  double hidden = ended.seconds_by_reach_[0];
  while (hidden < kHiddenShareOfRests * seconds) hidden += ended.seconds_by_reach_[++hundredths];
  return StickRest{{ended.rest_sum_[0] / seconds, ended.rest_sum_[1] / seconds},
                   std::sqrt(ended.rest_variance_sum_ / seconds),
                   (hundredths + kDeadZoneMarginHundredths) / 100.0};
}

}  // namespace retap
