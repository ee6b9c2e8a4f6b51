#include "filters/shaping.hpp"

#include <algorithm>

#include "filters/axes.hpp"

namespace retap {
namespace {

constexpr Fixed kFullDeflection{Fixed::kOne};

template <typename Change>
Axes each_axis(const Axes& input, Change change) {
  return {change(input[0]), change(input[1]), change(input[2])};
}

/// Keeps the direction, and gives the stick (or each axis) the size that `resize` returns.
template <typename Resize>
Axes resized(Shape shape, const Axes& input, Resize resize) {
  if (shape == Shape::axial) {
    return each_axis(input, [&](Fixed part) {
      if (part == Fixed{}) return part;
      return part < Fixed{} ? -resize(-part) : resize(part);
    });
  }
  const Fixed size = length(input);
  if (size == Fixed{}) return input;
  const Fixed new_size = resize(size);
  return each_axis(
      input, [&](Fixed part) { return part == Fixed{} ? part : mul_div(part, new_size, size); });
}

/// Straight lines from the origin (unless the points start below it) through each point, then flat.
Fixed along_points(const std::vector<CurvePoint>& points, Fixed input) {
  const auto next = std::ranges::upper_bound(points, input, {}, &CurvePoint::in);
  if (next == points.end()) return points.back().out;
  if (next == points.begin() && next->in < Fixed{}) return next->out;
  const CurvePoint before = next == points.begin() ? CurvePoint{} : *(next - 1);
  return before.out + mul_div(next->out - before.out, input - before.in, next->in - before.in);
}

}  // namespace

Axes shaped(const Deadzone& zone, const Axes& input) {
  return resized(zone.shape, input, [&](Fixed size) {
    if (size < zone.inner) return Fixed{};
    if (zone.outer && size >= *zone.outer) {
      return zone.rescale ? kFullDeflection : std::max(kFullDeflection, *zone.outer);
    }
    if (!zone.rescale) return size;
    return zone.outer ? divide(size - zone.inner, *zone.outer - zone.inner) : size - zone.inner;
  });
}

Axes shaped(const Clamp& clamp, const Axes& input) {
  if (clamp.shape == Shape::radial) {
    return resized(Shape::radial, input, [&](Fixed size) { return std::min(size, clamp.max); });
  }
  return each_axis(input, [&](Fixed part) {
    return std::clamp(part, clamp.min.value_or(-clamp.max), clamp.max);
  });
}

Axes shaped(const Quantize& quantize, const Axes& input) {
  const std::int64_t step = quantize.step.millionths;
  const std::int64_t bias = quantize.rounding == Rounding::nearest ? step / 2 : 0;
  return resized(Shape::axial, input, [&](Fixed size) {
    return Fixed{saturate((size.millionths + bias) / step * step)};
  });
}

Axes shaped(const Scale& scale, const Axes& input) {
  return {mul_div(input[0], scale.by[0], scale.per), mul_div(input[1], scale.by[1], scale.per),
          mul_div(input[2], scale.by[2], scale.per)};
}

Axes shaped(const Invert& invert, const Axes& input) {
  Axes output = input;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (invert.axes[i]) output[i] = -output[i];
  }
  return output;
}

Axes shaped(const Curve& curve, const Axes& input) {
  if (curve.points.empty()) {
    return resized(curve.shape, input, [&](Fixed size) { return power(size, curve.exponent); });
  }
  const auto along = [&](Fixed level) { return along_points(curve.points, level); };
  const bool covers_both_signs = curve.points.front().in < Fixed{};
  return covers_both_signs ? each_axis(input, along) : resized(curve.shape, input, along);
}

}  // namespace retap
