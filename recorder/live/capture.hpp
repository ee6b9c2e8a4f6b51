#pragma once

#include <functional>
#include <optional>
#include <span>

#include "live/live_source.hpp"

namespace retap {

/// Is shown each batch of records, empty ones too, and the time that the recording has reached.
using CaptureProgress = std::function<void(const TakeHeader&, std::span<const Record>, Micros)>;

/// Records until the source is stopped or `duration` has passed, and finishes the take. Returns its
/// length. Throws `Error`.
Micros capture(LiveSource& source, RecordSink& take, std::optional<Micros> duration,
               const CaptureProgress& progress);

}  // namespace retap
