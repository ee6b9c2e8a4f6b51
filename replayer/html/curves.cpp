#include "html/curves.hpp"

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "html/packing.hpp"

namespace retap {
namespace {

constexpr std::size_t kMostCurves = 64;
constexpr std::size_t kMostPoints = 200'000;
constexpr std::size_t kLongestCurveName = 200;
constexpr Micros kExactAround = std::chrono::seconds(1);
constexpr Micros kShortestSpan = std::chrono::milliseconds(4);
constexpr int kDigitsKept = 6;

}  // namespace

Curves::Curves(const Interest& interest) : interest_(interest), budget_(kMostPoints) {}

void Curves::add(const std::string& name, Micros time, double number) {
  auto known = by_name_.find(name);
  if (known == by_name_.end()) {
    if (curves_.size() >= kMostCurves && std::ranges::count(interest_.values, name) == 0) {
      names_left_out_ = true;
      return;
    }
    known = by_name_.emplace(name, curves_.size()).first;
    curves_.push_back({name});
  }
  std::vector<Point>& points = curves_[known->second].points;
  if (!points.empty() && points.back().time == time) {
    points.back().number = number;
  } else if (points.empty() || points.back().number != number) {
    points.push_back({time, number});
    if (++points_ > budget_) make_room(time);
  }
}

void Curves::make_room(Micros now) {
  span_ = std::max(span_, kShortestSpan);
  for (thin(); points_ > budget_ * 3 / 4 && span_ < now; thin()) span_ *= 2;
  // The points of interest alone may be past the budget, and those stay.
  budget_ = std::max(budget_, points_ * 4 / 3);
}

bool Curves::is_of_interest(Micros time) const {
  return std::ranges::any_of(interest_.times, [&](Micros moment) {
    return std::chrono::abs(time - moment) <= kExactAround;
  });
}

void Curves::thin() {
  points_ = 0;
  for (Curve& curve : curves_) {
    std::vector<Point> kept;
    for (auto first = curve.points.begin(); first != curve.points.end();) {
      const auto end = std::find_if(first, curve.points.end(), [&](const Point& point) {
        return point.time / span_ != first->time / span_ || is_of_interest(point.time);
      });
      if (end == first) {
        kept.push_back(*first++);
        continue;
      }
      const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &Point::number);
      for (; first != end; ++first) {
        if (first == lowest || first == highest || first + 1 == end) kept.push_back(*first);
      }
    }
    curve.points = std::move(kept);
    points_ += curve.points.size();
  }
}

Json Curves::curve_json(const Curve& curve) {
  double largest = 1e-9;
  for (const Point& point : curve.points) largest = std::max(largest, std::abs(point.number));
  const double unit = std::pow(10, std::ceil(std::log10(largest)) - kDigitsKept);
  return {{"name", shortened(curve.name, kLongestCurveName)},
          {"unit", unit},
          {"times", time_differences(curve.points)},
          {"numbers", differences(curve.points, [&](const Point& point) {
             return std::llround(point.number / unit);
           })}};
}

Json Curves::finish() {
  if (span_ > Micros{0}) thin();
  Json list = Json::array();
  for (const Curve& curve : curves_) list.push_back(curve_json(curve));
  return {{"curves", std::move(list)},
          {"thinnedTo", span_.count()},
          {"exactAround", kExactAround.count()},
          {"namesLeftOut", names_left_out_}};
}

}  // namespace retap
