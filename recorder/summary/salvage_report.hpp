#pragma once

#include <string>

#include "summary/take_summary.hpp"
#include "take/salvage.hpp"

namespace retap {

/// What was lost, a line for each.
std::string format_salvage(const Salvage& salvage);
/// The summary of the take that was written, and what was lost.
std::string format_salvage_json(const TakeSummary& written, const Salvage& salvage);

}  // namespace retap
