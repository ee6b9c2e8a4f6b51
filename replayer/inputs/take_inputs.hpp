#pragma once

#include <optional>
#include <vector>

#include "script/script.hpp"

namespace retap {

/// How closely lines follow a take. The defaults are for people to read.
struct InputDetail {
  /// How far a stick's lines may stray from its path. 0 gives a line for each report, and none
  /// leaves all axes out.
  std::optional<Fixed> tolerance = Fixed{50'000};
  Micros grid{1};                      ///< times are rounded down to multiples of this
  bool commands = false;               ///< the take's own, which a test without a game needs
  const Bindings* bindings = nullptr;  ///< for the devices that they pin
};

/// What `at AT play …` plays, as `tap … for …`, `move … over …` and the like, in time order. A
/// gap reads as unplugging and plugging in again. Throws `Error`.
std::vector<TimedLine> take_inputs(const PlayStep& take, Micros at, const InputDetail& detail = {});

}  // namespace retap
