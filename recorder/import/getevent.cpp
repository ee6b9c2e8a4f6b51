#include <array>
#include <utility>

#include "evdev/kernel_codes.hpp"
#include "import/log_parser.hpp"
#include "text/scanner.hpp"

namespace retap::inline recorder {
namespace {

using GeteventName = std::pair<std::string_view, std::uint16_t>;

/// Each is the first name that the kernel's header gives its code, and one that libevdev lacks.
constexpr auto kGeteventKeys =
    std::to_array<GeteventName>({{"BTN_MISC", kBtnMisc},
                                 {"BTN_MOUSE", kBtnMouse},
                                 {"BTN_JOYSTICK", kBtnJoystick},
                                 {"BTN_GAMEPAD", kBtnGamepad},
                                 {"BTN_DIGI", kBtnDigi},
                                 {"BTN_WHEEL", kBtnWheel},
                                 {"BTN_TRIGGER_HAPPY", kBtnTriggerHappy}});

constexpr auto kGeteventValues = std::to_array<GeteventName>({{"UP", 0},
                                                              {"DOWN", 1},
                                                              {"REPEAT", 2},
                                                              {"MT_TOOL_FINGER", kMtToolFinger},
                                                              {"MT_TOOL_PEN", kMtToolPen},
                                                              {"MT_TOOL_PALM", kMtToolPalm},
                                                              {"MT_TOOL_DIAL", kMtToolDial}});

/// It is padded to its full width, so a shorter one was cut.
template <typename Integer>
std::optional<Integer> padded_hexadecimal(std::string_view word) {
  Integer value = 0;
  const bool whole = word.size() == 2 * sizeof value && Scanner(word).number<16>(value);
  return whole ? std::optional(value) : std::nullopt;
}

// getevent prints each of these three in hexadecimal, or with `-l` by name if it has one.

std::optional<std::uint16_t> getevent_type(std::string_view word) {
  if (!word.starts_with("EV_")) return padded_hexadecimal<std::uint16_t>(word);
  return evdev_type_named(word);
}

std::optional<std::uint16_t> getevent_code(std::uint16_t type, std::string_view word) {
  if (word.find('_') == std::string_view::npos) return padded_hexadecimal<std::uint16_t>(word);
  for (const auto& [name, code] : kGeteventKeys)
    if (type == kEvKey && name == word) return code;
  constexpr std::size_t kLongestName = 20;  // getevent cuts off the rest
  const std::optional<std::uint16_t> code = evdev_code_named(type, word);
  return !code && word.size() == kLongestName ? evdev_code_starting(type, word) : code;
}

std::optional<std::int32_t> getevent_value(std::string_view word) {
  for (const auto& [name, value] : kGeteventValues)
    if (name == word) return value;
  const auto bits = padded_hexadecimal<std::uint32_t>(word);
  return bits ? std::optional(static_cast<std::int32_t>(*bits)) : std::nullopt;
}

constexpr Micros kUntimedReportSpacing{10'000};

/// How the lines start that getevent prints and that say nothing we need.
constexpr auto kGeteventIgnored = std::to_array<std::string_view>(
    {"could not get driver version", "location:", "id:", "version:", "input props:", "<none>"});

/// `[TIME] NODE: TYPE CODE VALUE`, of which the time and the node may be missing.
struct GeteventLine {
  std::optional<Micros> time;
  std::string_view node;
  std::string_view type;
  std::string_view code;
  std::string_view value;

  [[nodiscard]] bool is_whole_event() const {
    return getevent_type(type) && code.size() >= 4 && getevent_value(value);
  }
};

std::optional<Micros> take_getevent_time(Scanner& line) {
  Scanner bracketed = line;
  if (Micros time{}; bracketed.take("[") && bracketed.seconds(time) && bracketed.take("]")) {
    line = bracketed;
    return time;
  }
  Scanner early = line;  // `SECONDS-MICROSECONDS:`, as early versions of Android print it
  if (std::uint32_t seconds = 0, micros = 0;
      early.number(seconds) && early.take("-") && early.number(micros) && early.take(":")) {
    line = early;
    return std::chrono::seconds{seconds} + Micros{micros};
  }
  return std::nullopt;
}

GeteventLine split_getevent_line(std::string_view text) {
  Scanner scanner(text);
  GeteventLine line{.time = take_getevent_time(scanner)};
  if (const std::string_view rest = scanner.rest(); rest.starts_with('/') && scanner.pass(":")) {
    line.node = rest.substr(0, rest.find(':'));
  }
  line.type = scanner.name();
  line.code = scanner.name();
  line.value = scanner.name();
  return line;
}

/// Reads what `-p` and `-i` print under `events:` and `input props:`.
class GeteventCapabilities {
 public:
  bool read(std::string_view line, EvdevDescription& device) {
    if (line.starts_with("INPUT_PROP_")) {
      if (const auto property = evdev_property_named(line)) device.properties.insert(*property);
      return true;
    }
    Scanner heading(line);
    if (std::uint16_t type = 0;
        heading.pass(" (") && heading.number<16>(type) && heading.take("):")) {
      type_ = type;
      return read_codes(heading, device);
    }
    return type_ && read_codes(Scanner(line), device);
  }

  void end() { type_.reset(); }

 private:
  bool read_codes(Scanner codes, EvdevDescription& device) const {
    while (!codes.rest().empty()) {
      const std::string_view word = codes.name();
      const auto code = getevent_code(*type_, word);
      const bool held = codes.take("*");
      if (!code && word.find('_') == std::string_view::npos) return false;
      if (type_ == kEvAbs) return !code || read_axis(codes, device.absolute[*code]);
      if (code && type_ == kEvRel) device.relative.insert(*code);
      if (code && type_ == kEvKey) device.keys.insert(*code);
      if (code && type_ == kEvKey && held) device.held.insert(*code);
    }
    return true;
  }

  static bool read_axis(Scanner line, EvdevAxis& axis) {
    const auto field = [&line](std::string_view name, std::int32_t& value) {
      return line.pass(name) && line.number(value);
    };
    const bool ranged =
        field("value", axis.value.emplace()) && field("min", axis.min) && field("max", axis.max);
    field("fuzz", axis.fuzz);
    field("flat", axis.flat);
    field("resolution", axis.resolution);
    return ranged;
  }

  std::optional<std::uint16_t> type_;
};

template <bool Timed>
class GeteventParser final : public LogParser {
 public:
  using LogParser::LogParser;

 private:
  bool read_line(std::string_view text, LogEvent& event) override {
    const GeteventLine line = split_getevent_line(text);
    const auto type = getevent_type(line.type);
    // The kernel's own log has such times too.
    const bool meant_as_event = (line.time || !line.node.empty()) && type;
    if (!meant_as_event && (Timed || !line.is_whole_event())) {
      if (!read_description(text)) skip(text);
      return false;
    }
    const auto code = getevent_code(*type, line.code);
    const auto value = getevent_value(line.value);
    if (!code && line.code.find('_') == std::string_view::npos) {
      fail(text, "expected the event's code, a name or four hexadecimal digits");
    }
    if (!value) fail(text, "expected the event's value, a name or eight hexadecimal digits");
    if (!code) {
      warn("unknown names", "skipped an event with the unknown name " + excerpt(line.code));
      return false;
    }
    if (Timed && !line.time) {
      warn("events without a time", "skipped an event without a time: " + excerpt(text));
      return false;
    }
    capabilities_.end();
    event = {.device = device_at(line.node), .code = {*type, *code}, .value = *value};
    event.time = Timed ? *line.time : made_up_time(event.code);
    return true;
  }

  Micros made_up_time(EvdevCode code) {
    if (!made_up_time_) {
      warn("untimed logs", "this log has no times, so its reports are put " +
                               format_time(kUntimedReportSpacing) + " apart; use getevent -t");
    }
    const Micros time = made_up_time_.value_or(Micros{0});
    made_up_time_ = code == EvdevCode{kEvSyn, kSynReport} ? time + kUntimedReportSpacing : time;
    return time;
  }

  /// Given one device to read, getevent does not name it on each line.
  std::size_t device_at(std::string_view node) {
    if (node.empty() && nodes_.size() == 1) return 0;
    const auto found = std::ranges::find(nodes_, node);
    if (found != nodes_.end()) return found - nodes_.begin();
    add_device().name = node;
    nodes_.emplace_back(node);
    return nodes_.size() - 1;
  }

  bool read_description(std::string_view text) {
    Scanner line(text);
    if (line.take("add device") && line.pass(":")) {
      // `getevent -p` is often pasted above a run of `getevent -t`, which lists the devices again.
      described_ = line.rest().empty() ? std::nullopt : std::optional(device_at(line.rest()));
      capabilities_.end();
      return true;
    }
    if (text == "input props:") capabilities_.end();
    if (std::ranges::any_of(kGeteventIgnored,
                            [text](auto start) { return text.starts_with(start); })) {
      return true;
    }
    return described_ && read_field(text, device(*described_));
  }

  bool read_field(std::string_view text, EvdevDescription& device) {
    Scanner line(text);
    if (line.take("name:")) {
      device.name = line.unquoted();
      return true;
    }
    if (line.take("events:")) {
      device.partial = false;
      return true;
    }
    if (line.take("bus:")) return line.number<16>(device.bus);
    if (line.take("vendor")) return line.number<16>(device.vendor);
    if (line.take("product")) return line.number<16>(device.product);
    if (line.take("version")) return line.number<16>(device.version);
    return capabilities_.read(text, device);
  }

  std::vector<std::string> nodes_;  ///< of each device
  std::optional<std::size_t> described_;
  GeteventCapabilities capabilities_;
  std::optional<Micros> made_up_time_;
};

bool is_timed_getevent_line(std::string_view text) {
  const GeteventLine line = split_getevent_line(text);
  return line.time && getevent_type(line.type) && line.code.size() >= 4;
}

bool is_any_getevent_line(std::string_view text) {
  return text.starts_with("add device ") || split_getevent_line(text).is_whole_event();
}

}  // namespace

const LogFormat kGeteventFormat{"getevent", is_timed_getevent_line,
                                make_parser<GeteventParser<true>>};
const LogFormat kUntimedGeteventFormat{"getevent", is_any_getevent_line,
                                       make_parser<GeteventParser<false>>};

}  // namespace retap::inline recorder
