#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace retap::inline base {

/// Told what long work is doing, and how much of that is done. `total` is 0 where it is unknown.
using ReportProgress =
    std::function<void(std::string_view task, std::int64_t done, std::int64_t total)>;

inline void ignore_progress(std::string_view /*task*/, std::int64_t /*done*/,
                            std::int64_t /*total*/) {}

}  // namespace retap::inline base
