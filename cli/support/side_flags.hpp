#pragma once

#include "compare/comparison.hpp"
#include "support/run_flags.hpp"

namespace retap {

/// `ReplayFlags`, where a flag that is given twice names two sides.
struct SideFlags {
  ReplayFlags shared;
  std::vector<std::string> games;
  std::vector<std::string> bindings;
  std::vector<std::string> settings;
  std::vector<std::string> samplers;

  void declare(Flags& flags);
  /// One or two. Throws `Error`.
  [[nodiscard]] std::vector<Side> sides(const Invocation& invocation) const;
};

}  // namespace retap
