#pragma once

#include <chrono>

#include "base/progress.hpp"

namespace retap {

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

}  // namespace retap
