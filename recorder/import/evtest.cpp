#include <array>

#include "evdev/kernel_codes.hpp"
#include "import/log_parser.hpp"

namespace retap::inline recorder {
namespace {

constexpr std::string_view kEvtestEvent = "Event: time";

/// How the lines start that evtest prints and that say nothing we need.
constexpr auto kEvtestIgnored = std::to_array<std::string_view>(
    {"No device specified", "Not running as root", "Available devices:", "/dev/input/event",
     "Select the device event number", "Input driver version",
     "Key repeat handling:", "Repeat code"});

/// Synchronising events are banners, and older versions have other words on them.
bool read_evtest_banner(std::string_view banner, LogEvent& event) {
  constexpr auto kBanners =
      std::to_array<std::pair<std::string_view, std::uint16_t>>({{" SYN_REPORT ", kSynReport},
                                                                 {" Report Sync ", kSynReport},
                                                                 {" EV_SYN ", kSynReport},
                                                                 {" SYN_CONFIG ", kSynConfig},
                                                                 {" Config Sync ", kSynConfig},
                                                                 {" SYN_MT_REPORT ", kSynMtReport},
                                                                 {" SYN_DROPPED ", kSynDropped}});
  for (const auto& [words, code] : kBanners) {
    if (banner.find(words) != std::string_view::npos) {
      event.code = {kEvSyn, code};
      event.value = 0;
      return true;
    }
  }
  return false;
}

/// Reads what follows `Event: time`, and returns what is wrong with it, if anything.
std::string_view read_evtest_event(Scanner line, LogEvent& event) {
  if (!line.seconds(event.time) || !line.take(",")) {
    return "expected the event's time, such as 1.250000";
  }
  if (!line.take("type") && read_evtest_banner(line.rest(), event)) return {};
  if (!line.number(event.code.type)) return "expected the event's type";
  if (!line.pass("code") || !line.number(event.code.code)) return "expected the event's code";
  std::uint32_t scan_code = 0;
  event.value = 0;
  const bool hexadecimal =
      event.code == EvdevCode{kEvMsc, kMscScan} || event.code == EvdevCode{kEvMsc, kMscRaw};
  if (!line.pass("value") ||
      !(hexadecimal ? line.number<16>(scan_code) : line.number(event.value))) {
    return "expected the event's value, a whole number of 32 bits";
  }
  return {};
}

class EvtestParser final : public LogParser {
 public:
  using LogParser::LogParser;

 private:
  bool read_line(std::string_view line, LogEvent& event) override {
    // The keys that were typed are echoed in front of their events.
    Scanner scanner(line);
    if (!scanner.pass(kEvtestEvent)) {
      read_other(line);
      return false;
    }
    if (const auto cause = read_evtest_event(scanner, event); !cause.empty()) fail(line, cause);
    event.device = current_device();
    return true;
  }

  void read_other(std::string_view line) {
    if (line == "Supported events:") {
      list_is_unbroken_ = true;
    } else if (capabilities_.continues_with(line)) {
      capabilities_.read(line, described());
    } else if (line.starts_with("Testing ...") || line == "Properties:") {
      if (list_is_unbroken_ && in_description()) described().partial = false;
      list_is_unbroken_ = false;
    } else if (std::ranges::none_of(kEvtestIgnored,
                                    [line](auto start) { return line.starts_with(start); })) {
      list_is_unbroken_ = false;  // such as `[snip]`
      skip(line);
    }
  }

  CapabilityList capabilities_;
  bool list_is_unbroken_ = false;
};

bool is_evtest_line(std::string_view line) {
  return !line.starts_with('#') && (line.find(kEvtestEvent) != std::string_view::npos ||
                                    line.starts_with("Input driver version is"));
}

}  // namespace

const LogFormat kEvtestFormat{"evtest", is_evtest_line, make_parser<EvtestParser>};

}  // namespace retap::inline recorder
