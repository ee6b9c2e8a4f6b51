#include "games/protocol_message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "base/quoting.hpp"
#include "games/game_requests.hpp"
#include "run/run_failure.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

using Json = nlohmann::json;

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

}  // namespace

GameMessage::GameMessage(std::string_view line)
    : excerpt_(line.substr(0, kExcerptBytes)), json_(Json::parse(line, nullptr, false)) {
  if (line.size() > kExcerptBytes) excerpt_ += "...";
  if (!json_.is_object()) reject("expected a JSON object, in UTF-8");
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
  const auto found = json_.find(key);
  return found == json_.end() || found->is_null() ? nullptr : &*found;
}

std::string GameMessage::text(const char* key, const char* otherwise) const {
  const Json* found = find(key);
  if (found == nullptr && otherwise != nullptr) return otherwise;
  if (found == nullptr || !found->is_string()) reject_key(key, "a string");
  return found->get<std::string>();
}

std::int64_t GameMessage::integer(const char* key, std::optional<std::int64_t> otherwise) const {
  const Json* found = find(key);
  if (found == nullptr && otherwise) return *otherwise;
  // Many languages have only one kind of number, so 16666.0 counts.
  const double number = found != nullptr && found->is_number() ? found->get<double>() : NAN;
  if (number != std::trunc(number) || std::abs(number) > kLargestWhole) {
    reject_key(key, "a whole number");
  }
  return static_cast<std::int64_t>(number);
}

bool GameMessage::flag(const char* key, bool otherwise) const {
  const Json* found = find(key);
  if (found == nullptr) return otherwise;
  if (!found->is_boolean()) reject_key(key, "true or false");
  return found->get<bool>();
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
  if (const Json* names = find("names")) {
    if (!names->is_array() || !std::all_of(names->begin(), names->end(),
                                           [](const Json& name) { return name.is_string(); })) {
      reject_key("names", "a list of strings");
    }
    names->get_to(info.names);
  }
  return info;
}

Sample GameMessage::sample() const {
  try {
    const Json& fields = json_.at("sample");
    Sample sample = captured_sample(fields.value("kind", "value"),
                                    fields.value("control", fields.value("device", "")),
                                    fields.value("value", 0.0));
    sample.raw = static_cast<std::int32_t>(
        std::clamp<double>(fields.value<double>("raw", sample.raw), INT32_MIN, INT32_MAX));
    sample.late = std::clamp(Micros{fields.value("late_us", std::int64_t{0})}, Micros{0}, kNever);
    return sample;
  } catch (const Json::exception&) {
    reject_key("sample", R"(a sample, such as {"control":"key.space","value":1})");
  }
}

bool is_hello_with_token(std::string_view line, const std::string& token) {
  Json message = Json::parse(line, nullptr, false);
  return message.is_object() && message["kind"] == "hello" && message["token"] == token;
}

bool is_exit(std::string_view line) {
  Json message = Json::parse(line, nullptr, false);
  return message.is_object() && message["kind"] == "exit";
}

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

}  // namespace retap
