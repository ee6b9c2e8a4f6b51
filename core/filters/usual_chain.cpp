// A stick's usual chain in one loop, with its state in registers. It gives the same bits as the
// stages do one by one.

#include <functional>

#include "filters/axes.hpp"
#include "filters/filter_chain.hpp"

namespace retap {
namespace {

struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;

  static Point of(const Axes& axes) { return {axes[0].millionths, axes[1].millionths}; }
  [[nodiscard]] Axes axes() const { return {Fixed{x}, Fixed{y}}; }
  [[nodiscard]] bool is_small() const { return std::max(std::abs(x), std::abs(y)) <= kSmallLevel; }
  friend bool operator==(Point, Point) = default;
};

/// `a * b / divisor` rounded towards 0. Below 2^52 a rounded quotient or root never reaches the
/// next whole number, so floating point is exact here, and is quicker than integer division.
std::int64_t small_mul_div(std::int64_t a, std::int64_t b, double divisor) {
  return static_cast<std::int64_t>(static_cast<double>(a * b) / divisor);
}

class RoundZone {
 public:
  explicit RoundZone(const Deadzone& zone)
      : inner_(zone.inner.millionths),
        width_(zone.outer->millionths - inner_),
        least_square_(std::max<std::int64_t>(inner_ * inner_, 1)) {}

  Point operator()(Point stick) const {
    const std::int64_t square = stick.x * stick.x + stick.y * stick.y;
    if (square < least_square_) return {};
    const auto size = static_cast<std::int64_t>(std::sqrt(static_cast<double>(square)));
    const std::int64_t new_size =
        small_mul_div(std::min(size - inner_, width_), Fixed::kOne, static_cast<double>(width_));
    return {small_mul_div(stick.x, new_size, static_cast<double>(size)),
            small_mul_div(stick.y, new_size, static_cast<double>(size))};
  }

 private:
  std::int64_t inner_;
  std::int64_t width_;
  std::int64_t least_square_;
};

/// A low-pass on its way to `target`.
struct Chase {
  GridStep step;
  Point target;
  Point smooth;
  Micros next_tick;

  /// Runs the ticks before `time`.
  void run_until(Micros time) {
    while (next_tick < time) {
      smooth = {smooth.x + step(target.x - smooth.x), smooth.y + step(target.y - smooth.y)};
      next_tick += kFilterTick;
      if (next_tick >= time) [[likely]]
        return;
      if (smooth == target) next_tick += ticks_in(time - next_tick) * kFilterTick;
    }
  }
};

/// Where the stick is after the report, which has changed only one of its axes.
Point partly_moved(Point stick, const Trail::Report& report, int slot) {
  const auto part = [&](int index, std::int64_t before) {
    return ((report.changed >> index) & 1U) != 0 ? report.values[index] : before;
  };
  return {part(slot, stick.x), part(slot + 1, stick.y)};
}

template <typename Zone>
Point chase_trail(const Trail& trail, int slot, Zone zone, Point stick, Chase& chase) {
  const AxisSet both = AxisSet{3} << slot;
  for (const Trail::Report& report : trail.reports) {
    chase.run_until(report.time);
    if ((report.changed & both) == both) [[likely]] {
      stick = {report.values[slot], report.values[slot + 1]};
    } else if ((report.changed & both) != 0) {
      stick = partly_moved(stick, report, slot);
    } else {
      continue;
    }
    chase.target = zone(stick);
  }
  return stick;
}

}  // namespace

bool FilterChain::has_usual_stages() const {
  auto stage = stages_.begin();
  if (stage == stages_.end()) return false;
  if (const auto* zone = std::get_if<Deadzone>(&stage->work)) {
    if (zone->shape != Shape::radial || !zone->rescale || !zone->outer ||
        zone->outer->millionths > kSmallLevel) {
      return false;
    }
    ++stage;
  }
  return stages_.end() - stage == 1 && stage->clock == FilterClock::grid &&
         std::holds_alternative<LowpassState>(stage->work);
}

bool FilterChain::follow(const Trail& trail, int slot) {
  if (!usual_) return false;
  FilterStage& last = stages_.back();
  auto& lowpass = std::get<LowpassState>(last.work);
  Point stick{trail.start[slot].millionths, trail.start[slot + 1].millionths};
  Chase chase{lowpass.grid_step(), Point::of(last.input), Point::of(output_), next_tick_};
  if (!stick.is_small() || !chase.target.is_small() || !chase.smooth.is_small()) return false;

  if (const auto* zone = std::get_if<Deadzone>(&stages_.front().work)) {
    stick = chase_trail(trail, slot, RoundZone(*zone), stick, chase);
  } else {
    stick = chase_trail(trail, slot, std::identity{}, stick, chase);
  }
  next_tick_ = chase.next_tick;
  input_ = stick.axes();
  last.input = chase.target.axes();
  output_ = lowpass.jump_to(chase.smooth.axes());
  grid_awake_ = last.awake = chase.smooth != chase.target;
  return true;
}

}  // namespace retap
