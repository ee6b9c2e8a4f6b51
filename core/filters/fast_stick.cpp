// The fast path for the commonest chain of a stick: a radial dead zone and a low-pass, over a batch
// of reports. It gives the same bits as the stages do one by one. engine/samples.cpp has the rest.

#include <algorithm>
#include <cassert>
#include <cmath>

#include "filters/filter_chain.hpp"
#include "filters/filters.hpp"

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

/// Where a stick was at each report that moved it. In columns, so that a loop can take several
/// reports in one instruction.
struct StickPath {
  static constexpr std::size_t kBlock = 4;

  /// Starts from `stick`, and leaves it where the batch ends.
  StickPath(const AxisBatch& batch, int slot, Point& stick) {
    const AxisSet x_bit = AxisSet{1} << slot;
    const AxisSet y_bit = x_bit << 1U;
    std::size_t next = 0;
    Point now = stick;
    for (const AxisBatch::Report& report : batch.reports) {
      if ((report.changed & (x_bit | y_bit)) == (x_bit | y_bit)) [[likely]] {
        now = {report.values[slot], report.values[slot + 1]};
      } else if ((report.changed & x_bit) != 0) {
        now.x = report.values[slot];
      } else if ((report.changed & y_bit) != 0) {
        now.y = report.values[slot + 1];
      } else {
        continue;
      }
      times[next] = report.time.count();
      x[next] = static_cast<std::int32_t>(now.x);
      y[next++] = static_cast<std::int32_t>(now.y);
    }
    stick = now;
    count = next;
    std::fill_n(x.begin() + count, kBlock - 1, 0);
    std::fill_n(y.begin() + count, kBlock - 1, 0);
  }

  [[nodiscard]] std::size_t whole_blocks() const { return (count + kBlock - 1) / kBlock * kBlock; }

  std::size_t count;
  std::array<Micros::rep, AxisBatch::kMaxReports> times;
  std::array<std::int32_t, AxisBatch::kMaxReports + kBlock> x;
  std::array<std::int32_t, AxisBatch::kMaxReports + kBlock> y;
};

/// A radial dead zone, in floating point that is exact. Each quotient here is at most a million and
/// has a divisor below 2^23, so it is whole or at least 2^-23 short of whole. `kNudge` lifts it by
/// more than rounding can lose, and by less than that. A rounded root never reaches the next whole
/// number either.
void apply_radial_zone(const Deadzone& zone, StickPath& path) {
  assert(zone.outer && zone.inner < *zone.outer && zone.outer->millionths <= kSmallLevel);
  constexpr double kNudge = 1 + 0x1p-48;
  const auto whole = [](double number) { return static_cast<std::int32_t>(number); };
  const auto inner = static_cast<double>(zone.inner.millionths);
  const double width = static_cast<double>(zone.outer->millionths) - inner;
  const double stretch = Fixed::kOne * kNudge / width;
  const std::size_t count = path.whole_blocks();
  for (std::size_t index = 0; index < count; ++index) {
    const double x = path.x[index];
    const double y = path.y[index];
    const double size = whole(std::sqrt(x * x + y * y));
    const double new_size = whole(std::min(std::max(size - inner, 0.0), width) * stretch);
    const double gain = new_size * kNudge / std::max(size, 1.0);
    path.x[index] = whole(x * gain);
    path.y[index] = whole(y * gain);
  }
}

/// A low-pass on its way to `target`.
struct LowpassRun {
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

}  // namespace

bool FilterChain::has_batchable_stages() const {
  auto stage = stages_.begin();
  if (stage == stages_.end()) return false;
  if (const auto* zone = std::get_if<Deadzone>(&stage->state)) {
    if (zone->shape != Shape::radial || !zone->rescale || !zone->outer ||
        zone->outer->millionths > kSmallLevel) {
      return false;
    }
    ++stage;
  }
  return stages_.end() - stage == 1 && stage->clock == FilterClock::grid &&
         std::holds_alternative<LowpassState>(stage->state);
}

bool FilterChain::apply_batch(const AxisBatch& batch, int slot) {
  if (!batchable_) return false;
  FilterStage& last = stages_.back();
  auto& lowpass = std::get<LowpassState>(last.state);
  Point stick{batch.start[slot].millionths, batch.start[slot + 1].millionths};
  LowpassRun run{lowpass.grid_step(), Point::of(last.input), Point::of(output_), next_tick_};
  if (!stick.is_small() || !run.target.is_small() || !run.smooth.is_small()) return false;

  StickPath path(batch, slot, stick);
  if (const auto* zone = std::get_if<Deadzone>(&stages_.front().state))
    apply_radial_zone(*zone, path);
  for (std::size_t index = 0; index < path.count; ++index) {
    run.run_until(Micros{path.times[index]});
    run.target = {path.x[index], path.y[index]};
  }
  next_tick_ = run.next_tick;
  input_ = stick.axes();
  last.input = run.target.axes();
  output_ = lowpass.jump_to(run.smooth.axes());
  grid_awake_ = last.awake = run.smooth != run.target;
  return true;
}

}  // namespace retap
