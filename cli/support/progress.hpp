#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

#include "base/progress.hpp"
#include "live/live_source.hpp"

namespace retap::inline cli {

/// Shows long work on standard error: a bar on a terminal, and a plain line now and then elsewhere.
/// Work that ends within a moment shows nothing.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(std::string_view task, std::int64_t done, std::int64_t total);
  /// `show`, for work that this outlives.
  ReportProgress reporter();

  /// Call it before printing anything else.
  void clear();

 private:
  bool terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_;
};

/// Shows a recording's time and presses on standard error: one line that changes on a terminal, and
/// a line a second elsewhere. It never waits for a reader, which would hold up the devices.
class LiveLine {
 public:
  LiveLine();
  LiveLine(const LiveLine&) = delete;
  LiveLine& operator=(const LiveLine&) = delete;
  ~LiveLine();

  /// On a line of its own.
  void say(const std::string& message);
  /// `say`, for a source that this outlives.
  Warn warner();

  /// Says that the recording has begun, and of which devices.
  void begin(const TakeHeader& header, const std::string& path);
  /// Call it with every record, and often.
  void show(const TakeHeader& header, std::span<const Record> records, Micros now);
  /// Says that the take is whole.
  void end(const std::string& path, Micros length);

 private:
  void note(const TakeHeader& header, const Record& record);

  bool terminal_;
  std::string unsent_;
  std::int64_t presses_ = 0;
  std::string last_press_;
  Micros next_status_{};
};

}  // namespace retap::inline cli
