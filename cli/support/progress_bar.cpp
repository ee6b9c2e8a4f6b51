#include "support/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/quoting.hpp"
#include "base/system.hpp"

namespace retap {
namespace {

constexpr std::chrono::milliseconds kFirstBar{300};
constexpr std::chrono::milliseconds kBetweenBars{100};
constexpr std::chrono::milliseconds kBetweenLines{3000};
constexpr std::int64_t kBarCells = 24;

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

}  // namespace retap
