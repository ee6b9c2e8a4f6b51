#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "support/scratch.hpp"

namespace retap::test {

/// Whether `condition` came true within a minute.
bool eventually(const std::function<bool()>& condition);

/// One command that runs beside the test, in the scratch folder and with the built `retap` first on
/// the PATH. It may begin with `env`. If it outlives the test, it is killed.
class Process {
 public:
  Process(const Scratch& scratch, const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Whether it writes this on standard output or standard error, within a minute.
  [[nodiscard]] bool says(const std::string& text) const;
  /// So far.
  [[nodiscard]] std::string out() const { return streams_.read("out"); }
  [[nodiscard]] std::string err() const { return streams_.read("err"); }

  void signal(int number) const;
  Outcome wait();
  Outcome end_with(int signal_number);

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

}  // namespace retap::test
