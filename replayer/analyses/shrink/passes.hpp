#pragma once

#include "analyses/shrink/smallest.hpp"

// The edits that shrinking tries, from the coarsest to the finest.

namespace retap::inline analyses {

/// Ends the input where the failure is certain, whatever comes later. It needs no passing run.
void cut_after_failure(Smallest& smallest, Trials& trials);

/// Each looks for a workaround with which `test` passes, and makes that test the smallest if it
/// finds one. The lead-up is the last few inputs before a press that got no answer in time.
bool try_longer_taps(Smallest& smallest, ScriptTest test);
bool try_without_lead_up(Smallest& smallest, ScriptTest test, Trials& trials);

/// Cuts input and time off both ends of the test, in multiples of `unit`. It needs no lines, so it
/// is cheap on a long take. Whole seconds keep the input's place among the frames of most rates.
void trim_ends(Smallest& smallest, Micros unit);

/// Drops whole controls, then lines.
void drop_inputs(Smallest& smallest);

/// Shortens autofire and typed text.
void drop_taps(Smallest& smallest);

/// Joins moves of one control into longer strokes.
void join_moves(Smallest& smallest);

/// Takes out the time in which nothing happens.
void close_pauses(Smallest& smallest);

void round_times(Smallest& smallest);
void round_amounts(Smallest& smallest);

}  // namespace retap::inline analyses
