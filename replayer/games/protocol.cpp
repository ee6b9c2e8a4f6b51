#include "games/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "games/game_requests.hpp"
#include "run/run.hpp"
#include "support/names.hpp"

namespace retap::inline games {
namespace {

constexpr std::size_t kExcerptBytes = 160;
/// Every whole number up to this is a double.
constexpr double kLargestWhole = 0x1p53;

Json sample_object(const Sample& sample, EventId event) {
  Json object = Json::object();
  object["kind"] = sample_kind_name(sample.kind);
  object["t_us"] = sample.time.count();
  if (sample.late != Micros{}) object["late_us"] = sample.late.count();
  if (names_device(sample.kind)) object["device"] = device_name(sample.device);
  if (names_control(sample.kind)) {
    object["control"] = control_name(sample.device, sample.control);
    object["value"] = sample.value.to_double();
  }
  if (names_control(sample.kind) || sample.kind == SampleKind::battery) object["raw"] = sample.raw;
  if (event != EventId::none) object["event"] = event;
  return object;
}

Json action_object(const ActionEvent& action) {
  return {{"kind", action_kind_name(action.kind)},
          {"t_us", action.time.count()},
          {"name", with_player(action.action, action.player)},
          {"event", action.id}};
}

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

GameMessage::GameMessage(std::string_view line)
    : excerpt_(line.substr(0, kExcerptBytes)), json_(Json::parse(line)) {
  if (line.size() > kExcerptBytes) excerpt_ += "...";
  if (json_.members() == nullptr) reject("expected a JSON object, in UTF-8");
  kind_ = text("kind");
}

void GameMessage::reject(std::string_view why) const {
  throw RunFailure(fmt::format("the game broke the protocol with the line {}: {}",
                               printable(excerpt_), printable(why)));
}

void GameMessage::reject_key(const char* key, std::string_view wanted) const {
  reject(fmt::format("\"{}\" must be {}", key, wanted));
}

const Json* GameMessage::find(const char* key) const {
  const Json& found = json_.at(key);
  return found.is_null() ? nullptr : &found;
}

std::string GameMessage::text(const char* key, const char* otherwise) const {
  const Json* found = find(key);
  if (found == nullptr && otherwise != nullptr) return otherwise;
  if (found == nullptr || found->text() == nullptr) reject_key(key, "a string");
  return *found->text();
}

std::int64_t GameMessage::integer(const char* key, std::optional<std::int64_t> otherwise) const {
  const Json* found = find(key);
  if (found == nullptr && otherwise) return *otherwise;
  // Many languages have only one kind of number, so 16666.0 counts.
  const double number = json_.at(key).number().value_or(NAN);
  if (number != std::trunc(number) || std::abs(number) > kLargestWhole) {
    reject_key(key, "a whole number");
  }
  return static_cast<std::int64_t>(number);
}

bool GameMessage::flag(const char* key, bool otherwise) const {
  const Json* found = find(key);
  if (found == nullptr) return otherwise;
  if (found->flag() == nullptr) reject_key(key, "true or false");
  return *found->flag();
}

std::string GameMessage::bytes(const char* key) const {
  const std::string digits = text(key);
  if (digits.size() % 2 != 0) reject_key(key, "hexadecimal, two digits a byte");
  std::string decoded;
  for (const char* pair = digits.data(); pair != digits.data() + digits.size(); pair += 2) {
    unsigned char byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) reject_key(key, "hexadecimal");
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

GameInfo GameMessage::game_info() const {
  GameInfo info{.build = text("build", ""), .bindings = text("bindings", "")};
  if (!has("names")) return info;
  const Json::Array* names = json_.at("names").items();
  if (names == nullptr || !std::ranges::all_of(*names, &Json::text))
    reject_key("names", "a list of strings");
  for (const Json& name : *names) info.names.push_back(*name.text());
  return info;
}

Sample GameMessage::sample() const {
  const Json& fields = json_.at("sample");
  const auto check = [&](bool is_right) {
    if (!is_right) reject_key("sample", R"(a sample, such as {"control":"key.space","value":1})");
  };
  const auto text_of = [&](const char* key, const std::string& otherwise) {
    const Json& field = fields.at(key);
    check(field.is_null() || field.text() != nullptr);
    return field.is_null() ? otherwise : *field.text();
  };
  const auto number_of = [&](const char* key, double otherwise) {
    check(fields.at(key).is_null() || fields.at(key).number());
    return fields.at(key).number().value_or(otherwise);
  };
  check(fields.members() != nullptr);
  Sample sample = captured_sample(text_of("kind", "value"),
                                  text_of("control", text_of("device", "")), number_of("value", 0));
  sample.raw = static_cast<std::int32_t>(
      std::clamp<double>(number_of("raw", sample.raw), INT32_MIN, INT32_MAX));
  const double late = std::clamp(number_of("late_us", 0), 0.0, kLargestWhole);
  sample.late = std::min(Micros{static_cast<std::int64_t>(late)}, kNever);
  return sample;
}

bool is_hello_with_token(std::string_view line, const std::string& token) {
  const Json message = Json::parse(line);
  return message.at("kind").is("hello") && message.at("token").is(token);
}

bool is_exit(std::string_view line) { return Json::parse(line).at("kind").is("exit"); }

Json setup_message(const GameSetup& setup, const std::optional<std::string>& checkpoint) {
  Json message{{"kind", "setup"},    {"protocol", kProtocolVersion}, {"seed", setup.seed},
               {"date", setup.date}, {"live", setup.live},           {"settings", setup.settings}};
  if (checkpoint) {
    const std::span bytes(reinterpret_cast<const unsigned char*>(checkpoint->data()),
                          checkpoint->size());
    message["checkpoint"] = fmt::format("{:02x}", fmt::join(bytes, ""));
  }
  return message;
}

Json frame_message(const Frame& frame) {
  return {{"kind", "frame"},
          {"frame", frame.index},
          {"t_us", frame.time.count()},
          {"length_us", frame.length.count()}};
}

Json result_message(const CommandResult& result) {
  Json message{{"kind", "result"}, {"ok", result.obeyed()}};
  if (!result.obeyed()) message["refusal"] = result.refusal;
  if (!result.conflicts.empty()) message["conflicts"] = result.conflicts;
  return message;
}

void add_input(Json& message, const FrameInput& input) {
  Json& samples = message["samples"] = Json::array();
  for (std::size_t i = 0; i < input.samples.size(); ++i) {
    samples.push_back(sample_object(input.samples[i], input.sample_events[i]));
  }
  Json& actions = message["actions"] = Json::array();
  for (const ActionEvent& action : input.actions) actions.push_back(action_object(action));
  Json& values = message["values"] = Json::object();
  for (const ActionValue& value : input.values) {
    if (value.value != 0) values[with_player(value.name, value.player)] = value.value;
  }
}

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

}  // namespace retap::inline games
