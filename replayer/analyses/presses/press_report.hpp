#pragma once

#include <string>
#include <vector>

#include "analyses/presses/press_judge.hpp"
#include "base/json.hpp"

namespace retap::inline analyses {

/// Presses of one control with one fault, at the same rates and for the same cause.
struct PressGroup {
  std::vector<const PressFinding*> findings;
  std::string words;  ///< `4 of 38 presses of key.up are lost at 30hz; each was down for…`
};

/// The eaten ones first, then those with another effect. Borderline presses are in none.
std::vector<PressGroup> group_presses(const PressQuestion& question, const PressReport& report);

/// `down for 15ms; at 144hz, print:jump follows`
std::string press_details(const PressQuestion& question, const PressFinding& finding);

/// Safe for a terminal.
std::string format_presses(const PressQuestion& question, const PressReport& report);

Json presses_json(const PressQuestion& question, const PressReport& report, PressFault fault);

}  // namespace retap::inline analyses
