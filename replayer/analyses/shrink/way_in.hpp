#pragma once

#include "analyses/shrink/smallest.hpp"

namespace retap::inline analyses {

/// For a restored test whose own input is lines: looks for a start of the take that leads into the
/// same situation, such as the presses that get through a menu. The test then needs no take.
/// Returns whether it found one.
bool find_way_in(Smallest& smallest);

}  // namespace retap::inline analyses
