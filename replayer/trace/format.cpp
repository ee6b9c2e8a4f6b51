#include "trace/format.hpp"

#include <fmt/core.h>

#include "base/quoting.hpp"

namespace retap::inline trace {
namespace {

std::string trace_row(std::string_view frame, std::string_view time, std::string_view id,
                      std::string_view what) {
  return fmt::format("{:>6} {:>13} {:>6}  {}\n", frame, time, id, what);
}

std::string step_note(std::optional<std::int64_t> step) {
  return step ? fmt::format("  (step {})", *step) : "";
}

}  // namespace

std::string format_value(const Value& value) {
  if (is_no_value(value)) return "no value";
  const double* number = std::get_if<double>(&value);
  return number != nullptr ? fmt::format("{}", *number) : quote(std::get<std::string>(value));
}

std::string format_millis(Micros time) {
  return fmt::format("{:.3f}ms", static_cast<double>(time.count()) / 1000);
}

std::string format_event(const TraceEvent& event) {
  std::string text = quote_if_needed(event.stage) + ":" + quote_if_needed(event.name);
  if (event.detail.empty()) return text;
  return text + (event.type.stage == EventStage::drop ? " because " : " ") +
         printable(event.detail);
}

std::string trace_heading() { return trace_row("frame", "time", "id", "event or value"); }

std::string format_frame(const TraceFrame& frame) {
  const std::string index = std::to_string(frame.index);
  std::string lines;
  for (const TraceEvent& event : frame.events) {
    std::string what = format_event(event);
    if (event.cause != EventId::none) {
      what += fmt::format(" <- #{}", static_cast<std::int64_t>(event.cause));
    }
    lines += trace_row(index, format_millis(event.time),
                       fmt::format("#{}", static_cast<std::int64_t>(event.id)),
                       what + step_note(event.step));
  }
  for (const TraceValue& value : frame.values) {
    lines += trace_row(index, format_millis(frame.time), "",
                       fmt::format("{} = {}{}", quote_if_needed(value.name),
                                   format_value(value.value), step_note(value.step)));
  }
  return lines;
}

std::string format_clock(Micros time) {
  using namespace std::chrono_literals;
  if (time < 1min) return format_time(time);
  std::string fraction = fmt::format(".{:06}", (time % 1s).count());
  fraction.erase(fraction.find_last_not_of("0.") + 1);
  return fmt::format("{}:{:02}{}", time / 1min, time % 1min / 1s, fraction);
}

std::string when_words(Micros time, std::int64_t frame) {
  return fmt::format("at {} (frame {})", format_time(time), frame);
}

std::string event_words(const TraceEvent& event) {
  return format_event(event) + ' ' + when_words(event.time, event.frame);
}

std::string value_words(const Value& value) {
  const double* number = std::get_if<double>(&value);
  return number != nullptr ? fmt::format("{:.12g}", *number) : format_value(value);
}

Json value_json(const Value& value) {
  if (is_no_value(value)) return nullptr;
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json event_json(const TraceEvent& event) {
  Json json{{"kind", "event"},
            {"id", static_cast<std::int64_t>(event.id)},
            {"t_us", event.time.count()},
            {"frame", event.frame},
            {"stage", event.stage},
            {"name", event.name},
            {"cause", nullptr}};
  if (event.cause != EventId::none) json["cause"] = static_cast<std::int64_t>(event.cause);
  if (event.step) json["step"] = *event.step;
  if (!event.detail.empty())
    json[event.type.stage == EventStage::drop ? "reason" : "detail"] = event.detail;
  return json;
}

Json events_json(const std::vector<TraceEvent>& events) {
  Json list = Json::array();
  for (const TraceEvent& event : events) list.push_back(event_json(event));
  return list;
}

std::string format_frame_json(const TraceFrame& frame) {
  std::string lines;
  for (const TraceEvent& event : frame.events) lines += event_json(event).line();
  for (const TraceValue& value : frame.values) {
    Json json{{"kind", "value"},
              {"t_us", frame.time.count()},
              {"frame", frame.index},
              {"name", value.name},
              {"value", value_json(value.value)}};
    if (value.step) json["step"] = *value.step;
    lines += json.line();
  }
  return lines;
}

std::string format_condition(const Condition& condition) {
  const double tolerance = condition.tolerance;
  return fmt::format("{} {} {}{}", quote_if_needed(condition.name), sign_of(condition.relation),
                     format_value(condition.bound),
                     tolerance == kDefaultTolerance ? "" : fmt::format(" +- {}", tolerance));
}

}  // namespace retap::inline trace
