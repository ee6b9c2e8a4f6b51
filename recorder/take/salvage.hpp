#pragma once

#include <string>
#include <vector>

#include "model/record.hpp"

namespace retap::inline take {

/// A stretch of a take whose chunks are gone.
struct LostSpan {
  Micros from{};
  Micros to{};
};

struct Salvage {
  Micros duration{};
  bool had_end = false;  ///< if not, what came after `duration` is unknown
  std::vector<LostSpan> lost;
  std::uint64_t dropped_hashes = 0;   ///< a replay cannot match those after a loss
  std::uint64_t bytes_after_end = 0;  ///< no part of this take, but perhaps another
};

/// Writes every whole chunk of a take to `sink`, with a gap where some are lost. Throws `Error` if
/// no copy of the header is left.
Salvage salvage_take(const std::string& path, RecordSink& sink);

}  // namespace retap::inline take
