#include "logs/log_parser.hpp"

#include <fmt/core.h>

#include <tuple>

namespace retap {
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

bool is_same_device(const EvdevDescription& a, const EvdevDescription& b) {
  return std::tie(a.name, a.bus, a.vendor, a.product) ==
         std::tie(b.name, b.bus, b.vendor, b.product);
}

}  // namespace

std::string_view unpasted(std::string_view line, std::string& spare) {
  if (line.find(kNoBreakSpace[0]) != std::string_view::npos ||
      line.find(kTerminalCode[0]) != std::string_view::npos) {
    line = spare = as_plain_text(line);
  }
  return unquoted_line(line);
}

bool LogParser::next(LogEvent& event) {
  while (const auto raw = lines_.next()) {
    const std::string_view line =
        lines_.is_surely_plain() ? unquoted_line(*raw) : unpasted(*raw, spare_);
    if (!line.empty() && read_line(line, event)) return true;
  }
  notices_.finish(lines_.place().file);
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
  speaking_.reset();
  devices_.emplace_back().partial = true;
  return devices_.back();
}

std::size_t LogParser::find_speaker() {
  const EvdevDescription& last = described();
  const auto same = std::ranges::find_if(
      devices_, [&last](const EvdevDescription& device) { return is_same_device(device, last); });
  speaking_ = same - devices_.begin();
  devices_.resize(devices_.size() - (&*same == &last ? 0 : 1));
  return *speaking_;
}

void LogParser::say(std::string_view topic, const std::string& what) {
  notices_.say(topic, lines_.place(), what);
}

void LogParser::skip(std::string_view line) {
  say("skipped lines", "skipped a line that is no part of the log: " + excerpt(line));
}

void LogParser::broken(std::string_view line, std::string_view cause) const {
  throw Error(lines_.place(), fmt::format("{}, in {}", cause, excerpt(line)));
}

}  // namespace retap
