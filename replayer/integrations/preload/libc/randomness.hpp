#pragma once

#include <cstddef>

namespace retap::preload {

/// The next bytes that follow from the run's seed. Each thread has a stream of its own.
void fill_from_seed(void* bytes, std::size_t size);

}  // namespace retap::preload
