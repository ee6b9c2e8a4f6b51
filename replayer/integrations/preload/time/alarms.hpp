#pragma once

#include <functional>

#include "retap/time.hpp"

// Timers and audio callbacks. SDL gives each a thread; here they run on the game's, as its clock
// passes them, so that every run has them at the same points.
namespace retap::preload {

/// `ring` returns when it is due again, or `kNever`. The id is above 0.
int add_alarm(Micros due, std::function<Micros()> ring);
bool remove_alarm(int id);

/// `kNever` if there is none.
Micros next_alarm();
/// Rings the earliest alarm, if it is due by `time`.
void ring_alarm(Micros time);

}  // namespace retap::preload
