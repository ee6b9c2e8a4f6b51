#pragma once

#include <cstdio>
#include <functional>
#include <string>

#include "open/open_input.hpp"
#include "summary/take_summary.hpp"
#include "support/flags.hpp"

namespace retap {

/// How to read a file that may be no take.
struct InputFlags {
  std::string map;

  void declare(Flags& flags);
  /// Keeps outputs off the map and these files, which `--force` may still replace.
  void note_inputs(const std::vector<std::string>& files) const;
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
  /// Standard output, unless the take goes there.
  [[nodiscard]] std::FILE* report_stream() const;
  void report(const TakeSummary& written) const;
};

}  // namespace retap
