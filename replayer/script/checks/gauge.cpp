#include "script/checks/gauge.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "script/checks/run_history.hpp"
#include "trace/bindings_in_trace.hpp"
#include "trace/format.hpp"

namespace retap::inline script {
namespace {

/// `true` is 1 and `false` is 0, as in a comparison.
Value as_quantity(const Value& value) {
  if (value == Value{"true"}) return 1.0;
  return value == Value{"false"} ? Value{0.0} : value;
}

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
  if (has_period(measure_.scope)) return read_period(frame);
  take_reading(frame);
  return !taken_ || measure_.scope == Scope::total;
}

const ValueReading& Gauge::finish() {
  catch_up();
  return result();
}

void Gauge::follow(const TraceFrame& frame) {
  const bool reads_step = measure_.scope == Scope::at_step && !measure_.slope;
  const std::optional<Value> before = measure_.slope ? value_ : std::nullopt;
  for (const TraceValue& change : frame.values) {
    if (reads_step && !taken_ && change.step > measure_.step) {
      taken_ = ValueReading{value_, frame.index, frame.time, measure_.step};
    }
    if (change.name == measure_.name) value_ = change.value;
  }
  if (!measure_.slope || (value_ && is_no_value(*value_))) {
    now_.value = value_;
  } else if (!before || is_no_value(*before)) {
    now_.value.reset();
  } else if (last_time_ && frame.time > *last_time_) {
    const double seconds = std::chrono::duration<double>(frame.time - *last_time_).count();
    now_.value =
        calculate(*before, *value_, [&](double from, double to) { return (to - from) / seconds; });
  }
  now_.frame = frame.index;
  now_.step = frame.last_step;
  last_time_ = now_.time = frame.time;
}

bool Gauge::read_period(const TraceFrame& frame) {
  readings_.clear();
  if (!waits_.holds(measure_.period, frame.time)) return false;
  // The steps of a period's first frame may lie before its start, unless that is the frame's own.
  const std::optional<Moment>& from = measure_.period.from;
  const bool is_whole = had_frame_ || !from || (from->anchor.frame && from->offset == Micros{0});
  had_frame_ = true;
  for (const TraceValue& change : frame.values) {
    if (is_whole && !measure_.slope && change.step && change.name == measure_.name &&
        !is_no_value(change.value)) {
      readings_.push_back({change.value, frame.index, frame.time, change.step});
    }
  }
  if (now_.has_value()) readings_.push_back(now_);
  had_no_value_ |= now_.value && !now_.has_value();
  for (const ValueReading& reading : readings_) {
    if (is_extreme(measure_.scope)) take_extreme(reading);
  }
  return true;
}

/// Text spoils it, as it does a sum.
void Gauge::take_extreme(const ValueReading& reading) {
  const Value value = as_quantity(*reading.value);
  if (taken_) {
    const double* best = std::get_if<double>(&*taken_->value);
    const double* number = std::get_if<double>(&value);
    const bool is_max = measure_.scope == Scope::max;
    if (best == nullptr || (number != nullptr && (is_max ? *number <= *best : *number >= *best)))
      return;
  }
  taken_ = ValueReading{value, reading.frame, reading.time, reading.step};
}

void Gauge::take_reading(const TraceFrame& frame) {
  if (measure_.scope == Scope::total) {
    had_no_value_ |= now_.value && !now_.has_value();
    if (!now_.has_value()) return;
    const Value sum = calculate(taken_ ? *taken_->value : Value{0.0}, *now_.value, std::plus{});
    taken_ = ValueReading{sum, frame.index, frame.time};
  } else if (!taken_ && measure_.scope == Scope::at_step && frame.last_step >= measure_.step) {
    taken_ = ValueReading{now_.value, frame.index, frame.time, measure_.step};
  } else if (!taken_ && measure_.scope == Scope::at_time &&
             frame.time >= waits_.time_of(measure_.time) && (now_.value || !measure_.slope)) {
    taken_ = now_;
  }
}

std::string Gauge::why_no_readings() const {
  if (had_no_value_) {
    return measure_.slope ? "no value in two frames in a row" : "no value in any frame";
  }
  return had_frame_ ? "not reported" : "no frame falls in that period";
}

std::string Gauge::why_no_result() const {
  if (!taken_ && (is_extreme(measure_.scope) || had_no_value_)) return why_no_readings();
  if (measure_.scope == Scope::at_step && !taken_) {
    return now_.step ? fmt::format("the run ended after step {}", *now_.step)
                     : "the game ran no fixed step";
  }
  if (result().has_value()) return {};
  const std::string when = when_words(result().time, result().frame);
  if (result().value) return "no value " + when;
  return (value_ && measure_.slope ? "no two frames to take a slope from, " : "not yet reported ") +
         when;
}

}  // namespace retap::inline script
