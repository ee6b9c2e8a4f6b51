#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suite/press_trial.hpp"

namespace retap::inline analyses {

/// What is known of the game from its trunk, which spares some of the search.
struct EffectSearch {
  bool has_events = true;
  bool has_uncaused = true;
  Micros end = kNever;  ///< of the run
};

/// All that came of one press.
struct PressEffects {
  std::vector<TraceFrame> frames;  ///< with no event but the press and its effects, and no value
  std::vector<EventId> found;  ///< effects that the game gave no cause for, and that have one here
  std::optional<Pace> pace;
  std::vector<std::string> notes;  ///< the trunk's
};

RETAP_FIELDS(PressEffects, frames, found, pace, notes)

/// With the trunk's frames, or those of `turn`; `measures_pace` is for the latter.
PressEffects find_effects(Trunk& trunk, const TrunkPress& press, const std::optional<Turn>& turn,
                          const EffectSearch& search, bool measures_pace);

}  // namespace retap::inline analyses
