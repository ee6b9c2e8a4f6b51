#include "games/protocol_reports.hpp"

#include "games/game_requests.hpp"

namespace retap {
namespace {

nlohmann::json answer_pull(const GameMessage& message, Session& session) {
  const Micros time{message.integer("t_us")};
  nlohmann::json answer{{"kind", "input"}, {"t_us", time.count()}};
  add_input(answer, message.has("step") ? session.step(message.integer("step"), time)
                                        : session.input_until(time));
  return answer;
}

void report_value(const GameMessage& message, Session& session) {
  const std::string name = message.text("name");
  const auto value = message.json().find("value");
  if (value == message.json().end() || !(value->is_number() || value->is_string())) {
    message.reject("\"value\" must be a number or a string");
  }
  if (value->is_number()) {
    session.value(name, value->get<double>());
  } else {
    session.value(name, value->get_ref<const std::string&>());
  }
}

}  // namespace

nlohmann::json ProtocolReports::take(const GameMessage& message, Session& session) {
  const std::string& kind = message.kind();
  if (kind == "pull") return answer_pull(message, session);
  if (kind == "command") {
    return result_message(session.command(requested_command(message.text("text"))));
  }
  if (kind == "output") {
    const bool done = session.output(requested_output(message.text("text")), cause_of(message));
    return {{"kind", "result"}, {"ok", done}};
  }

  if (kind == "value") {
    report_value(message, session);
  } else if (kind == "event") {
    remember(message, session.event(message.text("name"), cause_of(message)));
  } else if (kind == "drop") {
    remember(message,
             session.drop(message.text("name"), message.text("reason"), cause_of(message)));
  } else if (kind == "loading") {
    session.loading();
  } else if (kind == "sync") {
    session.sync(message.text("name"));
  } else if (kind == "capture") {
    session.capture(message.sample());
  } else if (kind == "bookmark") {
    session.bookmark(message.text("note", ""));
  } else {
    message.reject("no message of this kind is expected here");
  }
  return nullptr;
}

EventId ProtocolReports::cause_of(const GameMessage& message) const {
  const std::int64_t cause = message.integer("cause", 0);
  if (cause >= 0) return EventId{cause};
  const auto known = ids_.find(cause);
  return known == ids_.end() ? EventId::none : known->second;
}

void ProtocolReports::remember(const GameMessage& message, EventId id) {
  if (!message.has("id")) return;
  const std::int64_t own = message.integer("id");
  if (own >= 0) message.reject("\"id\" must be negative");
  ids_[own] = id;
}

}  // namespace retap
