#pragma once

#include <algorithm>

#include "games/game_spec.hpp"
#include "schedule/schedule.hpp"

namespace retap {

/// When the frame begins that follows the one from `begin` to `end`. An SDL game that has slept
/// past the schedule's next frame goes on at once: waiting for another would slow it below its own
/// pace.
inline Micros next_frame_time(Schedule& schedule, const GameSpec& game, Micros begin, Micros end) {
  return game.kind == GameKind::sdl ? std::max(schedule.next_after(begin), end + Micros{1})
                                    : schedule.next_after(end);
}

}  // namespace retap
