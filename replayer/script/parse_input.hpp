#pragma once

#include <optional>

#include "script/parse_expectation.hpp"
#include "script/script.hpp"

namespace retap::inline script {

/// Reads what follows `at TIME`, if that is input: a step as a text take has them, or one of those
/// that only a script has. Empty for any other verb. Throws `Error`, with no place.
std::optional<TimedLine> read_input_line(WordCursor words, const Moment& at,
                                         const WaitNames& waits);

}  // namespace retap::inline script
