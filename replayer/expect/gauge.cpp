#include "expect/gauge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "expect/bindings_in_trace.hpp"
#include "expect/run_history.hpp"
#include "expect/wording.hpp"

namespace retap {
namespace {

/// Text, such as a game's `nan`, spoils a sum or a slope rather than being passed over.
template <typename Operation>
Value calculate(const Value& earlier, const Value& later, const Operation& operation) {
  if (!std::holds_alternative<double>(later)) return later;
  if (!std::holds_alternative<double>(earlier)) return earlier;
  return operation(std::get<double>(earlier), std::get<double>(later));
}

}  // namespace

Gauge::Gauge(const Measure& measure, const RunView& run)
    : measure_(measure), waits_(*run.waits), history_(*run.history) {
  if (is_axis_of(*run.bindings, measure.name)) value_ = 0.0;
  if (needs().frames_from != Moment{}) earlier_ = &run.history->value(measure.name);
}

Needs Gauge::needs() const {
  if (measure_.scope == Scope::at_step) return {.frames_from_step = measure_.step};
  if (measure_.scope == Scope::at_time) return {.frames_from = measure_.time};
  return {.frames_from = measure_.period.from.value_or(Moment{})};
}

void Gauge::catch_up() {
  const std::optional<Value>* earlier = std::exchange(earlier_, nullptr);
  if (earlier == nullptr || !history_.last_frame()) return;
  if (*earlier) value_ = *earlier;
  const auto [index, time, step] = *history_.last_frame();
  now_ = {measure_.slope ? std::nullopt : value_, index, time, step};
  last_time_ = time;
}

bool Gauge::add(const TraceFrame& frame) {
  catch_up();
  follow(frame);
  take_reading(frame);
  return !taken_ || measure_.scope == Scope::total;
}

const Reading& Gauge::finish() {
  catch_up();
  return result();
}

void Gauge::follow(const TraceFrame& frame) {
  const bool reads_step = measure_.scope == Scope::at_step && !measure_.slope;
  const std::optional<Value> before = measure_.slope ? value_ : std::nullopt;
  for (const TraceValue& change : frame.values) {
    if (reads_step && !taken_ && change.step > measure_.step) {
      taken_ = Reading{value_, frame.index, frame.time, measure_.step};
    }
    if (change.name == measure_.name) value_ = change.value;
  }
  if (!measure_.slope) {
    now_.value = value_;
  } else if (before && last_time_ && frame.time > *last_time_) {
    const double seconds = std::chrono::duration<double>(frame.time - *last_time_).count();
    now_.value =
        calculate(*before, *value_, [&](double from, double to) { return (to - from) / seconds; });
  }
  now_.frame = frame.index;
  now_.step = frame.last_step;
  last_time_ = now_.time = frame.time;
}

void Gauge::take_reading(const TraceFrame& frame) {
  if (measure_.scope == Scope::total) {
    if (!now_.value) return;
    const Value sum = calculate(taken_ ? *taken_->value : Value{0.0}, *now_.value, std::plus{});
    taken_ = Reading{sum, frame.index, frame.time};
  } else if (!taken_ && measure_.scope == Scope::at_step && frame.last_step >= measure_.step) {
    taken_ = Reading{now_.value, frame.index, frame.time, measure_.step};
  } else if (!taken_ && measure_.scope == Scope::at_time &&
             frame.time >= waits_.time_of(measure_.time) && (now_.value || !measure_.slope)) {
    taken_ = now_;
  }
}

std::string Gauge::why_no_result() const {
  if (measure_.scope == Scope::at_step && !taken_) {
    return now_.step ? fmt::format("the run ended after step {}", *now_.step)
                     : "the game ran no fixed step";
  }
  if (result().value) return {};
  return (value_ && measure_.slope ? "no two frames to take a slope from, " : "not yet reported ") +
         when_words(result().time, result().frame);
}

std::optional<int> compare_values(const Value& one, const Value& other, double tolerance) {
  if (one.index() != other.index()) return std::nullopt;
  if (const auto* text = std::get_if<std::string>(&one)) {
    return text->compare(std::get<std::string>(other));
  }
  const double left = std::get<double>(one);
  const double right = std::get<double>(other);
  // In binary, 0.51 is a hair more than 0.01 away from 0.5.
  const double rounding = tolerance > 0 ? std::max(std::abs(left), std::abs(right)) * 1e-15 : 0;
  if (std::abs(left - right) <= tolerance + rounding) return 0;
  return left < right ? -1 : 1;
}

std::string measure_words(const Measure& measure) {
  return (measure.slope ? "the slope of " : "") + quote_if_needed(measure.name);
}

std::string reading_words(const Reading& reading, Scope scope) {
  const std::string value = value_words(*reading.value);
  if (scope == Scope::total) return value + " in total";
  return fmt::format("{} {}{}", value, when_words(reading.time, reading.frame),
                     reading.step ? fmt::format(", step {}", *reading.step) : "");
}

}  // namespace retap
