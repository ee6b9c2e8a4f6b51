#include "games/protocol_reports.hpp"

#include "base/json.hpp"
#include "games/game_requests.hpp"

namespace retap {
namespace {

Json answer_pull(const GameMessage& message, Session& session) {
  const Micros time{message.integer("t_us")};
  Json answer{{"kind", "input"}, {"t_us", time.count()}};
  add_input(answer, message.has("step") ? session.step(message.integer("step"), time)
                                        : session.input_until(time));
  return answer;
}

void report_value(const GameMessage& message, Session& session) {
  const std::string name = message.text("name");
  const Json& value = message.json().at("value");
  if (const std::optional<double> number = value.number()) return session.value(name, *number);
  if (value.text() == nullptr) message.reject("\"value\" must be a number or a string");
  session.value(name, *value.text());
}

}  // namespace

Json ProtocolReports::take(const GameMessage& message, Session& session) {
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
