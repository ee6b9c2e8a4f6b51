#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "retap/trace.hpp"
#include "trace/frame_digest.hpp"

namespace retap::test {

/// FNV-1a of the frames, events and values of one trace after another.
class TraceHash {
 public:
  void add(const TraceFrame& frame);
  void add(const TraceHash& part);

  /// `HASH  NAME (61 frames, 4 events, 2 values)`, and a line feed.
  [[nodiscard]] std::string line(std::string_view name) const;
  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = kFnv1aStart;
  std::int64_t frames_ = 0;
  std::int64_t events_ = 0;
  std::int64_t values_ = 0;
};

}  // namespace retap::test
