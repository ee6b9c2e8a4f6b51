#include "bindings/checks.hpp"
#include "bindings/words.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr Fixed kUnit = Fixed::from_int(1);
constexpr Fixed kLargest = Setting::kLargest;
constexpr std::size_t kMostFilters = 32;

// These bound the memory of a window, and the ticks that a filter takes to settle.
constexpr Micros kLongestWindow = seconds{10};
constexpr int kMostFrames = 1000;

void check_settings(const Deadzone& zone, const Signal& input, const Setting& at) {
  const Fixed most = input.bounded ? kUnit : kLargest;
  at["inner"].require_range(zone.inner, {}, most);
  if (zone.outer) at["outer"].require_positive(*zone.outer, most);
  if (const Fixed outer = zone.outer.value_or(most); zone.inner >= outer) {
    at["inner"].fail("inner = " + format_fixed(zone.inner) +
                     " is out of range: it must be below outer, which is " + format_fixed(outer));
  }
}

void check_settings(const Clamp& clamp, const Signal& /*input*/, const Setting& at) {
  if (!clamp.min) return at["max"].require_positive(clamp.max);
  if (clamp.shape == Shape::radial) at["min"].fail("a radial clamp has only a max");
  at["max"].require_range(clamp.max, -kLargest, kLargest);
  at["min"].require_range(*clamp.min, -kLargest, kLargest);
  if (*clamp.min > clamp.max) {
    at["min"].fail("min = " + format_fixed(*clamp.min) + " is above max, which is " +
                   format_fixed(clamp.max));
  }
}

void check_settings(const Quantize& quantize, const Signal& /*input*/, const Setting& at) {
  at["step"].require_positive(quantize.step);
}

void check_settings(const Scale& scale, const Signal& /*input*/, const Setting& at) {
  for (const Fixed by : scale.by) at["by"].require_range(by, -kLargest, kLargest);
  at["per"].require_positive(scale.per);
}

void check_settings(const Invert& invert, const Signal& input, const Setting& at) {
  for (int i = 0; i < input.parts; ++i) {
    if (invert.axes.at(i)) return;
  }
  at.fail("invert names no axis that this control has; a single axis is x");
}

void check_settings(const Curve& curve, const Signal& /*input*/, const Setting& at) {
  at["exponent"].require_positive(curve.exponent, Fixed::from_int(100));
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const Setting at_point = at["points"].item(i);
    at_point.require_range(curve.points[i].in, -kLargest, kLargest);
    at_point.require_range(curve.points[i].out, -kLargest, kLargest);
    if (i > 0 && curve.points[i].in <= curve.points[i - 1].in) {
      at_point.fail("each point's input must be above that of the point before");
    }
  }
}

void check_settings(const Lowpass& lowpass, const Signal& /*input*/, const Setting& at) {
  at["rc"].require_range(lowpass.rc, Micros{}, seconds{60});
}

void check_settings(const Average& average, const Signal& /*input*/, const Setting& at) {
  at["window"].require_range(average.window, milliseconds{1}, kLongestWindow);
  at["frames"].require_range(Fixed::from_int(average.frames.value_or(1)), kUnit,
                             Fixed::from_int(kMostFrames));
}

void check_settings(const Settle& settle, const Signal& /*input*/, const Setting& at) {
  at["tolerance"].require_range(settle.tolerance, {}, kLargest);
  at["window"].require_range(settle.window, milliseconds{1}, kLongestWindow);
  at["timeout"].require_range(settle.timeout, milliseconds{1}, kLongestWindow);
}

void check_settings(const Snapback& snapback, const Signal& input, const Setting& at) {
  at["from"].require_positive(snapback.from, input.bounded ? kUnit : kLargest);
  at["swing"].require_positive(snapback.swing);
  at["window"].require_range(snapback.window, milliseconds{1}, kLongestWindow);
}

void check_settings(const Tilt& tilt, const Signal& /*input*/, const Setting& at) {
  at["still"].require_range(tilt.still, milliseconds{1}, kLongestWindow);
  at["tolerance"].require_range(tilt.tolerance, {}, Fixed{Fixed::kOne / 4});
}

void check_settings(const IrPointer& pointer, const Signal& /*input*/, const Setting& at) {
  at["bar"].require_positive(pointer.bar);
  at["fov"].require_range(pointer.fov, kUnit, Fixed::from_int(179));
  at["aspect"].require_range(pointer.aspect, Fixed{Fixed::kOne / 10}, Fixed::from_int(10));
}

template <typename... Kinds>
bool is_one_of(const Filter& filter) {
  return (std::holds_alternative<Kinds>(filter) || ...);
}

void check_input(const Binding& binding, const Filter& filter, const Signal& input,
                 const Setting& at) {
  const std::string kind(kFilterKinds[filter.index()]);
  if (input.relative && !is_one_of<Scale, Invert, Lowpass, Average>(filter)) {
    at.fail(kind + " cannot filter a relative axis, since the result would depend on how often " +
            "the device reports; use scale, invert, lowpass or average");
  }
  if (is_one_of<IrPointer>(filter) != (input.parts == 4)) {
    at.fail("ir_pointer must be the first filter of pointer.dots, and fits no other control");
  }
  if (is_one_of<Tilt>(filter)) {
    const ControlRef* control = sole_control(binding.source);
    if (control == nullptr || control->parts[0] != Control::pad_accelx || input.parts != 3) {
      at.fail("tilt needs the three axes of pad.accel");
    }
  }
  if (binding.raw && is_one_of<Tilt, IrPointer>(filter)) {
    at.fail(kind + " cannot work in raw units");
  }
}

}  // namespace

Signal check_filters(const Binding& binding, Signal input, const Setting& at) {
  if (binding.filters.size() > kMostFilters) {
    at["filters"].fail("a binding has at most " + std::to_string(kMostFilters) + " filters");
  }
  for (std::size_t i = 0; i < binding.filters.size(); ++i) {
    const Filter& filter = binding.filters[i];
    const Setting at_filter = at["filters"].item(i);
    check_input(binding, filter, input, at_filter);
    std::visit([&](const auto& settings) { check_settings(settings, input, at_filter); }, filter);
    input = signal_after(filter, input);
  }
  return input;
}

}  // namespace retap
