#pragma once

#include "shrink/smallest.hpp"

// The edits that shrinking tries, from the coarsest to the finest.
namespace retap {

/// Cuts input and time off both ends of the test, in multiples of `unit`. It needs no lines, so it
/// is cheap on a long take. Whole seconds keep the input's place among the frames of most rates.
void trim_ends(Smallest& smallest, Micros unit);

/// Drops whole controls, then lines.
void drop_inputs(Smallest& smallest);
/// Joins moves of one control into longer strokes.
void join_moves(Smallest& smallest);

/// Takes out the time in which nothing happens.
void close_pauses(Smallest& smallest);

void round_times(Smallest& smallest);
void round_amounts(Smallest& smallest);

}  // namespace retap
