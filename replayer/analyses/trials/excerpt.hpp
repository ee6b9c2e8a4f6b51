#pragma once

#include "script/script.hpp"

namespace retap::inline analyses {

/// Makes the test restore the take at `from`, with the take's input up to `to` as its only lines.
/// With `as_lines`, that is written out; else it is one `play`. Throws `Error`.
ScriptTest restored_excerpt(ScriptTest test, const PlayStep& take, Micros from, Micros to,
                            bool as_lines = true);

}  // namespace retap::inline analyses
