#include "import/log_parser.hpp"

#include <fmt/core.h>

#include <cassert>
#include <tuple>

#include "evdev/kernel_codes.hpp"

namespace retap::inline recorder {
namespace {

constexpr std::size_t kMostDevicesInALog = 256;

constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
constexpr std::string_view kTerminalCode = "\x1b[";

std::string as_plain_text(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    std::size_t length = 1;
    if (line.starts_with(kTerminalCode)) {
      length += std::min(line.find_first_not_of("0123456789;?", kTerminalCode.size()), line.size());
    } else if (line.starts_with(kNoBreakSpace)) {
      length = kNoBreakSpace.size();
      plain += ' ';
    } else {
      plain += line.front();
    }
    line.remove_prefix(std::min(length, line.size()));
  }
  return plain;
}

std::string_view unquoted_line(std::string_view line) {
  while (!line.empty() && (is_blank(line.front()) || line.front() == '>')) line.remove_prefix(1);
  return trim_blanks(line);
}

bool read_listed_ids(Scanner line, EvdevDescription& device) {
  const auto field = [&line](std::string_view name, std::uint16_t& value) {
    if (!line.take(name)) return false;
    line.take("0x");
    return line.number<16>(value);
  };
  return line.take("Input device ID:") && field("bus", device.bus) &&
         field("vendor", device.vendor) && field("product", device.product) &&
         field("version", device.version);
}

bool is_same_device(const EvdevDescription& a, const EvdevDescription& b) {
  return std::tie(a.name, a.bus, a.vendor, a.product) ==
         std::tie(b.name, b.bus, b.vendor, b.product);
}

}  // namespace

std::string_view strip_paste_marks(std::string_view line, std::string& spare) {
  if (line.find(kNoBreakSpace[0]) != std::string_view::npos ||
      line.find(kTerminalCode[0]) != std::string_view::npos) {
    line = spare = as_plain_text(line);
  }
  return unquoted_line(line);
}

bool LogParser::next(LogEvent& event) {
  while (const auto raw = lines_.next()) {
    const std::string_view line =
        lines_.is_surely_plain() ? unquoted_line(*raw) : strip_paste_marks(*raw, spare_);
    if (!line.empty() && read_line(line, event)) return true;
  }
  warnings_.finish(lines_.place().file);
  return false;
}

EvdevDescription& LogParser::described() {
  return in_description() ? devices_.back() : add_device();
}

EvdevDescription& LogParser::add_device() {
  if (devices_.size() == kMostDevicesInALog) {
    throw Error(lines_.place(), fmt::format("more than {} devices, which is the limit of a log",
                                            kMostDevicesInALog));
  }
  current_.reset();
  devices_.emplace_back().partial = true;
  return devices_.back();
}

std::size_t LogParser::find_current_device() {
  assert(!current_);
  const EvdevDescription& last = described();
  const auto same = std::ranges::find_if(
      devices_, [&last](const EvdevDescription& device) { return is_same_device(device, last); });
  current_ = same - devices_.begin();
  devices_.resize(devices_.size() - (&*same == &last ? 0 : 1));
  return *current_;
}

void LogParser::warn(std::string_view topic, const std::string& what) {
  warnings_.add(topic, lines_.place(), what);
}

void LogParser::skip(std::string_view line) {
  warn("skipped lines", "skipped a line that is no part of the log: " + excerpt(line));
}

void LogParser::fail(std::string_view line, std::string_view cause) const {
  throw Error(lines_.place(), fmt::format("{}, in {}", cause, excerpt(line)));
}

bool CapabilityList::continues_with(std::string_view line) const {
  EvdevDescription scratch;
  return CapabilityList(*this).read(line, scratch);
}

bool CapabilityList::read(std::string_view line, EvdevDescription& device) {
  Scanner scanner(line);
  std::uint16_t number = 0;
  if (scanner.take("Input device name:")) {
    device.name = scanner.unquoted();
  } else if ((scanner.take("Event type") || scanner.take("Repeat type")) &&
             scanner.number(number)) {
    type_ = number;
    axis_.reset();
  } else if ((scanner.take("Property type") || scanner.take("Property")) &&
             scanner.number(number)) {
    device.properties.insert(number);
  } else {
    return read_listed_ids(Scanner(line), device) || read_code(line, device) ||
           read_axis_field(line, device);
  }
  return true;
}

bool CapabilityList::read_code(std::string_view line, EvdevDescription& device) {
  Scanner scanner(line);
  std::uint16_t code = 0;
  if (!scanner.take("Event code") || !scanner.number(code)) return false;
  axis_.reset();
  if (type_ == kEvKey) {
    device.keys.insert(code);
    if (scanner.pass(") state 1")) device.held.insert(code);
  } else if (type_ == kEvRel) {
    device.relative.insert(code);
  } else if (type_ == kEvAbs || line.find("(ABS_") != std::string_view::npos) {
    axis_ = code;
  }
  return true;
}

bool CapabilityList::read_axis_field(std::string_view line, EvdevDescription& device) const {
  Scanner scanner(line);
  const std::string_view field = scanner.name();
  std::int32_t value = 0;
  if (!scanner.number(value) || !scanner.rest().empty()) return false;
  EvdevAxis axis = axis_ ? device.absolute[*axis_] : EvdevAxis{};
  if (field == "Value") {
    axis.value = value;
  } else if (field == "Min" || field == "Max") {
    (field == "Min" ? axis.min : axis.max) = value;
  } else if (field == "Fuzz" || field == "Flat") {
    (field == "Fuzz" ? axis.fuzz : axis.flat) = value;
  } else if (field == "Resolution") {
    axis.resolution = value;
  } else {
    return false;
  }
  if (axis_) device.absolute[*axis_] = axis;
  return true;
}

}  // namespace retap::inline recorder
