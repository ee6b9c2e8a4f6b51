#include <filesystem>

#include "evdev/kernel_codes.hpp"
#include "import/log_parser.hpp"

namespace retap::inline recorder {
namespace {

/// Reads what follows `E:`, and returns what is wrong with it, if anything.
std::string_view read_evemu_event(Scanner line, LogEvent& event) {
  if (!line.seconds(event.time)) return "expected the event's time, such as 1.250000";
  if (!line.number<16>(event.code.type)) return "expected the event's type, in hexadecimal";
  if (!line.number<16>(event.code.code)) return "expected the event's code, in hexadecimal";
  if (!line.number(event.value)) return "expected the event's value, a whole number of 32 bits";
  return {};
}

bool read_evemu_ids(Scanner line, EvdevDescription& device) {
  return line.number<16>(device.bus) && line.number<16>(device.vendor) &&
         line.number<16>(device.product) && line.number<16>(device.version);
}

bool read_evemu_axis(Scanner line, EvdevDescription& device) {
  std::uint16_t code = 0;
  EvdevAxis axis;
  if (!line.number<16>(code) || !line.number(axis.min) || !line.number(axis.max) ||
      !line.number(axis.fuzz) || !line.number(axis.flat)) {
    return false;
  }
  line.number(axis.resolution);  // from version 1.1 on
  axis.value = device.absolute[code].value;
  device.absolute[code] = axis;
  return true;
}

/// A mask goes on over as many lines as it needs, and `bit` counts across them.
bool read_evemu_mask(Scanner line, std::uint32_t& bit, std::set<std::uint16_t>& codes) {
  for (std::uint8_t byte = 0; line.number<16>(byte);) {
    for (int place = 0; place < 8 && bit <= UINT16_MAX; ++place, ++bit) {
      if ((byte >> place & 1) != 0) codes.insert(static_cast<std::uint16_t>(bit));
    }
  }
  return line.rest().empty() || line.take("#");
}

class EvemuParser final : public LogParser {
 public:
  EvemuParser(const std::string& path, const Warn& on_warning)
      : LogParser(path, on_warning), warn_(on_warning) {}

 private:
  bool read_line(std::string_view line, LogEvent& event) override {
    if (line.starts_with('#')) {
      read_comment(line.substr(1));
      return false;
    }
    if (!read_event(line, event)) {
      read_description(line);
      return false;
    }
    if (!had_event_) read_desc_file();
    had_event_ = true;
    event.device = current_device();
    return true;
  }

  [[gnu::flatten]] bool read_event(std::string_view line, LogEvent& event) const {
    // On a terminal, the keys that were typed are echoed in front of their events.
    Scanner scanner(line);
    if (!scanner.take("E:")) return scanner.pass("E: ") && read_evemu_event(scanner, event).empty();
    const std::string_view cause = read_evemu_event(scanner, event);
    // apt's errors and udev's properties start with `E:` too.
    const bool meant_as_event = had_event_ || named_ || kEvemuFormat.recognises(line);
    if (!cause.empty() && meant_as_event && !is_property(line)) fail(line, cause);
    return cause.empty();
  }

  static bool is_property(std::string_view line) { return line.find('=') < line.find('#'); }

  void read_comment(std::string_view comment) {
    if (capabilities_.continues_with(comment)) capabilities_.read(comment, described());
  }

  void read_description(std::string_view line) {
    const char tag = line.size() > 1 && line[1] == ':' ? line[0] : '\0';
    const bool fields = std::string_view("IPBALS").find(tag) != std::string_view::npos;
    if (tag == 'N' && !line.starts_with("N: Name=")) {
      described().name = trim_blanks(line.substr(2));
      named_ = true;
      mask_bits_.clear();
    } else if (!fields || is_property(line) || (had_event_ && !in_description())) {
      skip(line);
    } else if (!read_fields(tag, Scanner(line.substr(2)))) {
      if (named_) fail(line, "expected the numbers that describe the device");
      skip(line);
    }
  }

  bool read_fields(char tag, Scanner fields) {
    EvdevDescription& device = described();
    if (tag == 'I') return read_evemu_ids(fields, device);
    if (tag == 'A') return read_evemu_axis(fields, device);
    if (tag == 'P') return read_evemu_mask(fields, mask_bits_[-1], device.properties);
    std::uint16_t type = 0;
    if (!fields.number<16>(type)) return false;
    if (tag != 'B') return true;  // the state of a light or a switch
    if (type == kEvKey && named_) device.partial = false;
    std::set<std::uint16_t> others;
    auto& codes = type == kEvKey ? device.keys : type == kEvRel ? device.relative : others;
    return read_evemu_mask(fields, mask_bits_[type], codes);
  }

  void read_desc_file() {
    const std::string desc = named_ ? "" : find_desc_file(lines().place().file);
    if (desc.empty()) return;
    EvemuParser parser(desc, warn_);
    LogEvent unused;
    parser.next(unused);
    if (!parser.devices().empty()) described() = parser.devices().front();
  }

  Warn warn_;
  CapabilityList capabilities_;
  std::map<int, std::uint32_t> mask_bits_;  ///< by event type; -1 for the properties
  bool named_ = false;
  bool had_event_ = false;
};

bool is_evemu_line(std::string_view line) {
  Scanner scanner(line);
  EvdevDescription device;
  if (scanner.take("E:")) return !scanner.rest().empty() && is_digit(scanner.rest().front());
  return scanner.take("# EVEMU ") || (scanner.take("I:") && read_evemu_ids(scanner, device));
}

}  // namespace

std::string find_desc_file(const std::string& log) {
  const std::string desc = std::filesystem::path(log).replace_extension(".desc").string();
  std::error_code absent;
  return desc != log && std::filesystem::is_regular_file(desc, absent) ? desc : "";
}

const LogFormat kEvemuFormat{"evemu", is_evemu_line, make_parser<EvemuParser>, true};

}  // namespace retap::inline recorder
