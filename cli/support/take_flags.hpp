#pragma once

#include <functional>
#include <string>

#include "files/open_input.hpp"
#include "summary/take_summary.hpp"
#include "support/flags.hpp"

namespace retap {

/// How to read a file that may be no take.
struct InputFlags {
  std::string map;

  void declare(Flags& flags);
  [[nodiscard]] OpenOptions open_options() const;
};

/// The take that a command makes.
struct NewTakeFlags {
  std::string path;
  bool force = false;
  bool json = false;

  void declare(Flags& flags);

  /// Creates the take, and has `fill` write and finish it.
  TakeSummary write(const std::function<void(RecordSink&)>& fill) const;
  void report(const TakeSummary& written) const;
};

}  // namespace retap
