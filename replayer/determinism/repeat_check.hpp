#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "determinism/play_check.hpp"

namespace retap {

/// Compares two runs that should be the same. The first is kept in a temporary file, so that a long
/// one costs no memory. Loading frames are left out, and times count from the last of them.
class RepeatCheck {
 public:
  RepeatCheck();

  void add_first(const TraceFrame& frame);
  void start_second();
  void add_second(const TraceFrame& frame);
  [[nodiscard]] bool diverged() const { return divergence_.has_value(); }
  std::optional<Divergence> finish();

 private:
  struct Side {
    FrameDigest values;
    Micros origin{};
  };

  std::optional<std::string> read_line();
  std::optional<std::string> compare(const TraceFrame& frame);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Side first_;
  Side second_;
  Divergence last_frame_;
  std::optional<Divergence> divergence_;
};

}  // namespace retap
