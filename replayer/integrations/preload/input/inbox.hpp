#pragma once

#include <vector>

#include "retap/sample.hpp"

namespace retap::preload {

/// The samples up to the game's clock that it has not had yet.
std::vector<Sample> take_samples();

/// The same and perhaps some later ones, but they stay for `take_samples`.
const std::vector<Sample>& peek_samples();

}  // namespace retap::preload
