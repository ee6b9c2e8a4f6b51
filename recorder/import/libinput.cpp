// `libinput record` writes YAML, but people paste parts of it, re-indented and with text around
// them, and a recording can be larger than memory. So it is read by lines, as it is written.

#include "evdev/kernel_codes.hpp"
#include "import/log_parser.hpp"

namespace retap::inline recorder {
namespace {

/// Reads what follows `- [`, and returns what is wrong with it, if anything.
std::string_view read_libinput_event(Scanner line, LogEvent& event) {
  std::uint32_t seconds = 0;
  std::uint32_t micros = 0;
  if (!line.number(seconds) || !line.take(",") || !line.number(micros) || micros > 999'999) {
    return "expected the event's seconds and microseconds";
  }
  event.time = std::chrono::seconds{seconds} + Micros{micros};
  if (!line.take(",") || !line.number(event.code.type)) return "expected the event's type";
  if (!line.take(",") || !line.number(event.code.code)) return "expected the event's code";
  if (!line.take(",") || !line.number(event.value) || !line.take("]")) {
    return "expected the event's value, a whole number of 32 bits, and \"]\"";
  }
  return {};
}

/// `key: …`, `- key: …`, a udev property, or a part of a list or a map that we have no use for.
bool looks_like_yaml(std::string_view line) {
  Scanner scanner(line);
  if (scanner.take("- ") || scanner.take("0x") || scanner.take("]")) return true;
  const std::string_view key = scanner.name();
  if (key.empty() || (key.front() >= 'A' && key.front() <= 'Z')) return false;
  return scanner.take(":") || (is_digit(key.front()) && (scanner.take(",") || scanner.take("]")));
}

class LibinputParser final : public LogParser {
 public:
  using LogParser::LogParser;

 private:
  enum class Section : std::uint8_t { other, device, codes, absinfo };

  bool read_line(std::string_view line, LogEvent& event) override {
    Scanner scanner(line);
    if (scanner.take("#")) {
      if (section_ == Section::device) capabilities_.read(scanner.rest(), described());
    } else if (scanner.take("-") && scanner.take("[")) {
      return read_event(line, scanner, event);
    } else if (looks_like_yaml(line)) {
      read_key(line, scanner);
    } else {
      skip(line);
    }
    return false;
  }

  bool read_event(std::string_view line, Scanner scanner, LogEvent& event) {
    const std::string_view cause = read_libinput_event(scanner, event);
    if (!cause.empty()) {
      if (scanner.rest().empty() || is_digit(scanner.rest().front())) fail(line, cause);
      skip(line);  // such as a check box, `- [x] done`
      return false;
    }
    // It hides scan codes too, a mouse's among them, which we do not read.
    if (event.code.type == kEvKey && line.ends_with("(obfuscated)")) {
      event.code.code = kKeyUnknown;
      if (!std::exchange(warned_of_hidden_keys_, true)) {
        warn("hidden keys",
             "libinput logged letters and digits as KEY_A, so they read as the unknown key, "
             "key.code240; use --show-keycodes");
      }
    }
    if (devices().empty()) add_device();
    event.device = devices().size() - 1;
    return true;
  }

  void read_key(std::string_view line, Scanner scanner) {
    Scanner numbered = scanner;
    const std::string_view key = scanner.name();
    if (!scanner.take(":")) return;
    std::uint16_t number = 0;
    if (key == "node") {
      add_device();
      section_ = Section::device;
    } else if (key == "events" || key == "udev" || key == "hid") {
      section_ = Section::other;
    } else if (section_ != Section::other && numbered.number(number)) {
      read_numbered(line, number, numbers_in(line, scanner));
    } else if (section_ != Section::other) {
      read_field(line, key, scanner);
    }
  }

  void read_field(std::string_view line, std::string_view key, Scanner value) {
    EvdevDescription& device = described();
    if (key == "name") {
      device.name = value.unquoted();
    } else if (key == "codes" || key == "absinfo") {
      section_ = key == "codes" ? Section::codes : Section::absinfo;
      device.partial = false;
    } else if (key == "properties") {
      const auto properties = numbers_in(line, value);
      device.properties.insert(properties.begin(), properties.end());
    } else if (key == "id") {
      const auto ids = numbers_in(line, value);
      if (ids.size() != 4) fail(line, "expected a bus, a vendor, a product and a version");
      device.bus = static_cast<std::uint16_t>(ids[0]);
      device.vendor = static_cast<std::uint16_t>(ids[1]);
      device.product = static_cast<std::uint16_t>(ids[2]);
      device.version = static_cast<std::uint16_t>(ids[3]);
    }
  }

  void read_numbered(std::string_view line, std::uint16_t number,
                     const std::vector<std::int32_t>& values) {
    EvdevDescription& device = described();
    if (section_ == Section::absinfo) {
      if (values.size() != 5) fail(line, "expected a minimum, maximum, fuzz, flat and resolution");
      EvdevAxis& axis = device.absolute[number];
      axis = {values[0], values[1], values[2], values[3], values[4], axis.value};
    } else if (number == kEvKey || number == kEvRel) {
      (number == kEvKey ? device.keys : device.relative).insert(values.begin(), values.end());
    }
  }

  [[nodiscard]] std::vector<std::int32_t> numbers_in(std::string_view line, Scanner list) const {
    std::vector<std::int32_t> numbers;
    bool whole = list.take("[");
    while (whole && !list.take("]")) {
      whole = (numbers.empty() || list.take(",")) && list.number(numbers.emplace_back());
    }
    if (!whole) fail(line, "expected a list of whole numbers, on one line");
    return numbers;
  }

  CapabilityList capabilities_;
  Section section_ = Section::other;
  bool warned_of_hidden_keys_ = false;
};

bool is_libinput_line(std::string_view line) {
  Scanner scanner(line);
  LogEvent event;
  return scanner.take("ndevices:") || scanner.take("- node: /dev/") ||
         (scanner.take("-") && scanner.take("[") && read_libinput_event(scanner, event).empty());
}

}  // namespace

const LogFormat kLibinputFormat{"libinput", is_libinput_line, make_parser<LibinputParser>};

}  // namespace retap::inline recorder
