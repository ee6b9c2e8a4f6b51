#pragma once

#include "retap/bindings.hpp"

// The keys of each table in a bindings file, described once for both reading and writing.
// `each_key(table, visit)` calls `visit(key, member)` for each.
namespace retap::loader {

void each_key(Context& context, auto visit) {
  visit("opaque", context.opaque);
  visit("on", context.on);
}

void each_key(Action& action, auto visit) {
  visit("type", action.type);
  visit("requires", action.required);
  visit("blocked_by", action.blocked_by);
  visit("buffer", action.buffer);
  visit("aftertouch", action.aftertouch);
  visit("interrupts", action.interrupts);
  visit("lasts", action.lasts);
  visit("windows", action.windows);
}

void each_key(Window& window, auto visit) {
  visit("tag", window.tag);
  visit("from", window.from);
  visit("to", window.to);
}

void each_key(Pin& pin, auto visit) {
  visit("name", pin.name);
  visit("id", pin.id);
}

/// Less the keys of its source.
void each_key(Binding& binding, auto visit) {
  visit("context", binding.context);
  visit("action", binding.actions);
  visit("consume", binding.consume);
  visit("modifiers", binding.modifiers);
  visit("debounce", binding.debounce);
  visit("repeat", binding.repeat);
  visit("repeat_delay", binding.repeat_delay);
  visit("press", binding.press);
  visit("release", binding.release);
  visit("raw", binding.raw);
  visit("speed", binding.speed);
  visit("filters", binding.filters);
}

void each_key(Direct& direct, auto visit) { visit("control", direct.control); }

void each_key(Hold& hold, auto visit) {
  visit("control", hold.control);
  visit("hold", hold.duration);
}

void each_key(Tap& tap, auto visit) {
  visit("control", tap.control);
  visit("tap", tap.shorter_than);
}

void each_key(Taps& taps, auto visit) {
  visit("control", taps.control);
  visit("taps", taps.count);
  visit("gap", taps.gap);
}

void each_key(Rotation& rotation, auto visit) {
  visit("control", rotation.control);
  visit("rotation", rotation.degrees);
  visit("within", rotation.within);
}

void each_key(Chord& chord, auto visit) {
  visit("chord", chord.controls);
  visit("within", chord.within);
  visit("policy", chord.policy);
}

void each_key(Sequence& sequence, auto visit) {
  visit("sequence", sequence.steps);
  visit("within", sequence.within);
  visit("gap", sequence.gap);
  visit("loose", sequence.loose);
  visit("exclusive", sequence.exclusive);
}

void each_key(SequenceStep& step, auto visit) {
  visit("control", step.controls);
  visit("hold", step.hold);
}

/// The table `composite = { left = ..., right = ... }`.
struct CompositeSides {
  Composite& of;
};

void each_key(CompositeSides& sides, auto visit) {
  visit("left", sides.of.left);
  visit("right", sides.of.right);
  visit("up", sides.of.up);
  visit("down", sides.of.down);
}

/// `opposite`: one word for both axes, or the table `{ x = ..., y = ... }`.
struct OppositeRules {
  Composite& of;
};

struct OppositeByAxis {
  Opposite x = Opposite::neutral;
  Opposite y = Opposite::neutral;
};

void each_key(OppositeByAxis& rules, auto visit) {
  visit("x", rules.x);
  visit("y", rules.y);
}

void each_key(Composite& composite, auto visit) {
  CompositeSides sides{composite};
  OppositeRules opposite{composite};
  visit("composite", sides);
  visit("opposite", opposite);
}

void each_key(Deadzone& zone, auto visit) {
  visit("shape", zone.shape);
  visit("inner", zone.inner);
  visit("outer", zone.outer);
  visit("rescale", zone.rescale);
}

void each_key(Clamp& clamp, auto visit) {
  visit("shape", clamp.shape);
  visit("min", clamp.min);
  visit("max", clamp.max);
}

void each_key(Quantize& quantize, auto visit) {
  visit("step", quantize.step);
  visit("rounding", quantize.rounding);
}

void each_key(Scale& scale, auto visit) {
  visit("by", scale.by);
  visit("per", scale.per);
}

void each_key(Invert& invert, auto visit) {
  visit("x", invert.axes[0]);
  visit("y", invert.axes[1]);
  visit("z", invert.axes[2]);
}

void each_key(Curve& curve, auto visit) {
  visit("shape", curve.shape);
  visit("exponent", curve.exponent);
  visit("points", curve.points);
}

void each_key(Lowpass& lowpass, auto visit) {
  visit("rc", lowpass.rc);
  visit("per_frame", lowpass.per_frame);
}

void each_key(Average& average, auto visit) {
  visit("window", average.window);
  visit("frames", average.frames);
}

void each_key(Settle& settle, auto visit) {
  visit("tolerance", settle.tolerance);
  visit("window", settle.window);
  visit("timeout", settle.timeout);
}

void each_key(Snapback& snapback, auto visit) {
  visit("from", snapback.from);
  visit("swing", snapback.swing);
  visit("window", snapback.window);
}

void each_key(Tilt& tilt, auto visit) {
  visit("calibrate", tilt.calibrate);
  visit("still", tilt.still);
  visit("tolerance", tilt.tolerance);
}

void each_key(IrPointer& pointer, auto visit) {
  visit("output", pointer.output);
  visit("bar", pointer.bar);
  visit("fov", pointer.fov);
  visit("aspect", pointer.aspect);
}

}  // namespace retap::loader
