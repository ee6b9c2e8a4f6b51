#pragma once

#include <ctime>

#include "retap/time.hpp"

namespace retap::preload {

/// What this clock shows when the game starts.
Micros clock_origin(clockid_t clock);

/// Rounded up, and at most `kNever`.
Micros to_micros(const timespec& time);
timespec to_timespec(Micros time);

}  // namespace retap::preload
