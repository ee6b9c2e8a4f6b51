#include <fmt/core.h>

#include "script/format_script.hpp"
#include "support/numbers.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

std::string_view sign_of(Relation relation) {
  return kRelationSigns.at(static_cast<std::size_t>(relation));
}

std::string spaced_events(const std::vector<EventPattern>& events) {
  std::string text;
  for (const EventPattern& event : events) text += ' ' + format_event_pattern(event);
  return text;
}

std::string measure_subject(const Measure& measure) {
  return (measure.slope ? "slope " : "value ") + quote_if_needed(measure.name);
}

std::string tolerance_words(const Measure& measure) {
  return measure.tolerance == kDefaultTolerance ? "" : fmt::format(" +- {}", measure.tolerance);
}

struct ClaimText {
  std::string operator()(const CountClaim& claim) const {
    const std::string event = format_event_pattern(claim.event);
    if (claim.relation == Relation::equal && claim.count <= 1) {
      return (claim.count == 0 ? "no " : "once ") + event + format_conditions(claim);
    }
    return fmt::format("count {} {} {}{}", event, sign_of(claim.relation), claim.count,
                       format_conditions(claim));
  }
  std::string operator()(const OrderClaim& claim) const {
    return "order" + spaced_events(claim.events) + (claim.each_frame ? " each frame" : "");
  }
  std::string operator()(const EachClaim& claim) const {
    return fmt::format("each {} -> {} within {}", format_event_pattern(claim.from),
                       format_event_pattern(claim.to), format_delay(claim.within));
  }
  std::string operator()(const LatencyClaim& claim) const {
    return fmt::format("latency {} -> {}{} {} {}{}", format_event_pattern(claim.from),
                       format_event_pattern(claim.to),
                       claim.percentile ? " p" + format_fixed(*claim.percentile) : "",
                       sign_of(claim.relation), format_delay(claim.limit),
                       claim.if_answered ? " if answered" : "");
  }
  std::string operator()(const ValueClaim& claim) const {
    return fmt::format("{} {} {}{}{}", measure_subject(claim.measure), sign_of(claim.relation),
                       format_value(claim.value), tolerance_words(claim.measure),
                       format_scope(claim.measure));
  }
  std::string operator()(const SameEventsClaim& claim) const {
    return "same" + spaced_events(claim.events);
  }
  std::string operator()(const SameValueClaim& claim) const {
    return "same " + measure_subject(claim.measure) + format_scope(claim.measure) +
           tolerance_words(claim.measure);
  }
  std::string operator()(const SnapshotClaim& /*claim*/) const { return "snapshot"; }
};

}  // namespace

std::string format_expectation(const Expectation& expectation) {
  return (expectation.on.empty() ? "" : "on " + format_rates(expectation.on) + ' ') +
         (expectation.required ? "require " : "expect ") +
         std::visit(ClaimText{}, expectation.claim);
}

std::string format_moment(const Moment& moment) {
  if (moment.anchor.empty()) return format_time(moment.offset);
  return quote_if_needed(moment.anchor) +
         (moment.offset == Micros{0} ? "" : '+' + format_time(moment.offset));
}

std::string format_delay(Delay delay) {
  if (!delay.in_frames) return format_time(Micros{delay.amount});
  return fmt::format("{} {}", delay.amount, delay.amount == 1 ? "frame" : "frames");
}

std::string format_rates(std::span<const Rate> rates) {
  std::string text;
  for (const Rate& rate : rates) text += (text.empty() ? "" : " ") + format_rate(rate);
  return text;
}

std::string format_period(const Period& period) {
  if (period.from && period.to) {
    return fmt::format(" between {} and {}", format_moment(*period.from),
                       format_moment(*period.to));
  }
  if (period.from) return " after " + format_moment(*period.from);
  return period.to ? " before " + format_moment(*period.to) : "";
}

std::string format_conditions(const CountClaim& claim) {
  std::string text = format_period(claim.period);
  if (claim.at) text += " at " + format_moment(*claim.at);
  if (claim.frame) text += fmt::format(" in frame {}", *claim.frame);
  if (!claim.reason.empty()) text += " because " + quote_if_needed(claim.reason);
  return text;
}

std::string format_scope(const Measure& measure) {
  switch (measure.scope) {
    case Scope::at_time:
      return " at " + format_moment(measure.time);
    case Scope::at_step:
      return fmt::format(" at step {}", measure.step);
    case Scope::at_end:
      return " at end";
    case Scope::total:
      return " total";
    case Scope::always:
      return " always" + format_period(measure.period);
    case Scope::eventually:
      break;
  }
  return " eventually" + format_period(measure.period);
}

}  // namespace retap
