#include "trace/json.hpp"
#include "trace/trace_text.hpp"

namespace retap {

Json value_json(const Value& value) {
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

}  // namespace retap
