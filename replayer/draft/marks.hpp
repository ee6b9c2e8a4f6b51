#pragma once

#include "script/script.hpp"

namespace retap {

/// Whether the take has a checkpoint at or before the step's `from`.
bool has_checkpoint(const PlayStep& take);

}  // namespace retap
