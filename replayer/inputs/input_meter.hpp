#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "script/script.hpp"

namespace retap {

/// How much input one run of a test plays.
struct InputSize {
  std::int64_t samples = 0;  ///< with commands, and with any that the run's end cuts off
  Micros end{};              ///< of the last; lines that hang on a `wait` count from 0
};

/// Measures tests, and reads each part of a take only once to do so.
class InputMeter {
 public:
  /// Throws `Error`.
  InputSize measure(const ScriptTest& test);

 private:
  InputSize measure(const PlayStep& take);

  std::map<std::tuple<std::string, Micros, Micros>, InputSize> takes_;
};

}  // namespace retap
