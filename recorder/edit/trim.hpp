#pragma once

#include "import/open_input.hpp"

namespace retap::inline recorder {

struct TrimSpan {
  Micros from{};
  Micros to = kNever;  ///< excluded
};

/// Writes that part of a take to `sink`, with `from` as its time 0. What was held then is still
/// held, and earlier commands are given again. Tells `options.warn` what it drops. Throws `Error`.
void trim_take(const std::string& path, const OpenOptions& options, TrimSpan span,
               RecordSink& sink);

}  // namespace retap::inline recorder
