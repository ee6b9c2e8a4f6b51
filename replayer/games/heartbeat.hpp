#pragma once

#include <atomic>
#include <cstdint>

namespace retap {

/// If set, it counts the frames of every run in this process. A worker shares it with its parent,
/// which can then tell long work from a hang.
inline std::atomic<std::uint64_t>* heartbeat = nullptr;

}  // namespace retap
