#pragma once

#include <memory>
#include <string>
#include <vector>

#include "run/feed.hpp"
#include "run/run.hpp"

namespace retap::inline feeds {

/// `spec.restore` is set. Throws `Error` if the take has no such checkpoint.
RestorePoint find_restore_point(const RunSpec& spec, Feed& own_feed);

}  // namespace retap::inline feeds
