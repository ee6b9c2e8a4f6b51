#include "support/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <utility>

#include "base/quoting.hpp"
#include "base/system.hpp"

namespace retap::inline cli {
namespace {

constexpr std::chrono::milliseconds kFirstBar{300};
constexpr std::chrono::milliseconds kBetweenBars{100};
constexpr std::chrono::milliseconds kBetweenLines{3000};
constexpr std::int64_t kBarCells = 24;

constexpr const char* kEraseLine = "\r\x1b[K";
constexpr Micros kTenthOfASecond{100'000};

/// `7:12.5`, as scripts write it.
std::string stopwatch(Micros time) {
  const auto tenths = time / kTenthOfASecond;
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

std::string count_presses(std::int64_t presses) {
  return fmt::format("{} {}", presses, presses == 1 ? "press" : "presses");
}

std::string id_and_name(const Device& device) {
  if (device.name.empty()) return device_name(device.id);
  return fmt::format("{} {}", device_name(device.id), quote(device.name));
}

}  // namespace

ProgressBar::ProgressBar()
    : terminal_(standard_error_is_terminal()),
      next_(std::chrono::steady_clock::now() + (terminal_ ? kFirstBar : kBetweenLines)) {}

void ProgressBar::show(std::string_view task, std::int64_t done, std::int64_t total) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + (terminal_ ? kBetweenBars : kBetweenLines);

  std::string count = done > 0 || total > 0 ? fmt::format(": {}", done) : "";
  if (total > 0) count += fmt::format(" of {}", total);
  std::fflush(stdout);
  if (!terminal_) {
    fmt::print(stderr, "{}{}\n", printable(task), count);
    return;
  }
  const std::int64_t filled = total > 0 ? std::min(done, total) * kBarCells / total : 0;
  // Cut short, since a line that wraps cannot be drawn over.
  fmt::print(stderr, "\r\033[K[{:<{}}] {:.36}{}", std::string(filled, '#'), kBarCells,
             printable(task), count);
  drawn_ = true;
}

ReportProgress ProgressBar::reporter() {
  return [this](std::string_view task, std::int64_t done, std::int64_t total) {
    show(task, done, total);
  };
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) fmt::print(stderr, "\r\033[K");
}

LiveLine::LiveLine() : terminal_(standard_error_is_terminal()) {}

LiveLine::~LiveLine() {
  if (terminal_) unsent_ += kEraseLine;
  std::fputs(unsent_.c_str(), stderr);
}

void LiveLine::say(const std::string& message) {
  if (terminal_) unsent_ += kEraseLine;
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) unsent_ += printable(line) + '\n';
  print_error_without_waiting(unsent_);
}

Warn LiveLine::warner() {
  return [this](const std::string& message) { say("retap: " + message); };
}

void LiveLine::begin(const TakeHeader& header, const std::string& path) {
  for (const Device& device : header.devices) say("found " + id_and_name(device));
  if (header.devices.empty()) say("no device yet; one may be plugged in at any time");
  say(fmt::format("recording to {}; Ctrl-C here ends the take", path));
}

void LiveLine::show(const TakeHeader& header, std::span<const Record> records, Micros now) {
  for (const Record& record : records) note(header, record);
  if (now >= next_status_ && unsent_.empty()) {
    const Micros period = terminal_ ? kTenthOfASecond : std::chrono::seconds(1);
    next_status_ = (now / period + 1) * period;
    const std::string status =
        fmt::format("{}  {}{}", stopwatch(now), count_presses(presses_), printable(last_press_));
    unsent_ = terminal_ ? kEraseLine + status : status + '\n';
  }
  print_error_without_waiting(unsent_);
}

void LiveLine::end(const std::string& path, Micros length) {
  say(fmt::format("saved {}: {}, {}", path, stopwatch(length), count_presses(presses_)));
}

void LiveLine::note(const TakeHeader& header, const Record& record) {
  const auto announce = [&](const char* news) {
    say(fmt::format("{}  {} {}", stopwatch(record.time), id_and_name(header.devices[record.index]),
                    news));
  };
  if (record.kind == RecordKind::plug) announce("was plugged in");
  if (record.kind == RecordKind::unplug) announce("was unplugged");
  if (record.kind == RecordKind::gap) announce("lost input; the take marks the gap");
  if (record.kind != RecordKind::value || record.value == 0) return;
  const Channel& channel = header.channels[record.index];
  if (channel.type != ChannelType::button) return;
  ++presses_;
  const DeviceId device = header.devices[channel.device].id;
  const bool named =
      channel.control != Control::none && device_kind(channel.control) == device.kind;
  last_press_ = ", last " + (named ? control_name(device, channel.control) : channel.label);
}

}  // namespace retap::inline cli
