#pragma once

#include <string>

namespace retap {

/// How a process ended.
struct ProcessEnd {
  int code = 0;  ///< if `signal` is 0
  int signal = 0;

  [[nodiscard]] bool is_clean() const { return code == 0 && signal == 0; }
  /// Also where a shell that started it passed that on.
  [[nodiscard]] bool is_by_signal() const;
};

/// `exited with status 3`, or `was ended by signal 11 (SIGSEGV, Segmentation fault)`.
std::string describe_end(ProcessEnd status);

}  // namespace retap
