#pragma once

#include "shrink/smallest.hpp"

// The edits that shrinking tries, from the coarsest to the finest.
namespace retap {

/// Cuts input and time off both ends of the test. It needs no lines, so it is cheap on a long take.
void trim_ends(Smallest& smallest);

/// Drops whole controls, then lines.
void drop_inputs(Smallest& smallest);
/// Joins moves of one control into longer strokes.
void join_moves(Smallest& smallest);

/// Takes out the time in which nothing happens.
void close_pauses(Smallest& smallest);

void round_times(Smallest& smallest);
void round_amounts(Smallest& smallest);

}  // namespace retap
