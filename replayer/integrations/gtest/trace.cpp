#include <fmt/core.h>

#include <algorithm>

#include "latency/pairing.hpp"
#include "trace/trace_text.hpp"
#include "trace_run.hpp"

namespace retap::gtest {
namespace {

constexpr int kEventsShown = 20;

/// Without this, a misspelt name would pass any check that it does not occur.
void refuse_unknown(const KnownNames& names, const Mentions& mentions) {
  const std::optional<UnknownName> unknown = names.first_unknown(mentions);
  if (!unknown) return;
  throw Error(unknown->cause + (unknown->may_be_right
                                    ? " (it is not in the run; if it is right, \"declare\" it)"
                                    : ""));
}

EventPattern known_event(const KnownNames& names, std::string_view name) {
  EventPattern pattern = parse_event_pattern(name);
  refuse_unknown(names, {.events = {pattern}});
  return pattern;
}

Pairs pairs_in(const std::vector<TraceFrame>& frames, const EventPattern& from,
               const EventPattern& to) {
  CauseIndex causes;
  Pairing pairing([&](const TraceEvent& event) { return from.matches(event); },
                  [&](const TraceEvent& event) { return to.matches(event); }, causes);
  for (const TraceFrame& frame : frames) {
    causes.add(frame);
    for (const TraceEvent& event : frame.events) pairing.add(event, frame.time);
  }
  return pairing.result();
}

}  // namespace

const std::vector<TraceFrame>& Trace::frames() const { return run_->frames; }

std::vector<TraceEvent> Trace::events(std::string_view name) const {
  const EventPattern pattern = known_event(run_->names, name);
  std::vector<TraceEvent> found;
  for (const TraceFrame& frame : frames()) {
    std::ranges::copy_if(frame.events, std::back_inserter(found),
                         [&](const TraceEvent& event) { return pattern.matches(event); });
  }
  return found;
}

Value Trace::value(std::string_view name, Micros time) const {
  const std::string wanted = canonical_value_name(name);
  refuse_unknown(run_->names, {.value = wanted});
  if (time != kNever && time > frames().back().time) {
    throw Error(fmt::format("{} is after the run's last frame, at {}", format_time(time),
                            format_time(frames().back().time)));
  }
  const Value* last = nullptr;
  for (const TraceFrame& frame : frames()) {
    for (const TraceValue& value : frame.values) {
      if (value.name == wanted) last = &value.value;
    }
    if (frame.time >= time) break;
  }
  if (last == nullptr) throw Error(fmt::format("{} has not been reported by then", quote(name)));
  return *last;
}

std::vector<Micros> Trace::latencies(std::string_view from, std::string_view to) const {
  const Pairs found =
      pairs_in(frames(), known_event(run_->names, from), known_event(run_->names, to));
  std::vector<Micros> times(found.pairs.size());
  std::ranges::transform(found.pairs, times.begin(), &LatencyPair::time);
  return times;
}

std::size_t Trace::unanswered(std::string_view from, std::string_view to) const {
  return pairs_in(frames(), known_event(run_->names, from), known_event(run_->names, to))
      .unanswered.size();
}

std::ostream& operator<<(std::ostream& out, const Trace& trace) {
  out << "a trace of " << trace.frames().size() << " frames";
  int shown = 0;
  for (const TraceFrame& frame : trace.frames()) {
    for (const TraceEvent& event : frame.events) {
      if (++shown > kEventsShown) continue;
      out << fmt::format("\n    frame {:<4} {:>11}  {}", event.frame, format_millis(event.time),
                         printable(format_event(event)));
    }
  }
  if (shown > kEventsShown) out << "\n    and " << shown - kEventsShown << " more events";
  return out << '\n';
}

}  // namespace retap::gtest
