#include "portable/trace_hash.hpp"

#include <fmt/core.h>

#include <bit>

#include "portable/bytes.hpp"

namespace retap::test {

void TraceHash::add(const TraceFrame& frame) {
  ByteWriter out;
  out(frame.index, frame.time, frame.events.size(), frame.values.size());
  for (const TraceEvent& event : frame.events) {
    out(event.id, event.cause, event.time, event.frame, event.stage, event.name, event.detail);
  }
  for (const TraceValue& value : frame.values) {
    // Only a game reports text, and these runs have none.
    out(value.name, std::bit_cast<std::uint64_t>(std::get<double>(value.value)));
  }
  hash_ = fnv1a(out.bytes(), hash_);
  ++frames_;
  events_ += std::ssize(frame.events);
  values_ += std::ssize(frame.values);
}

void TraceHash::add(const TraceHash& part) {
  ByteWriter out;
  out(part.hash_);
  hash_ = fnv1a(out.bytes(), hash_);
  frames_ += part.frames_;
  events_ += part.events_;
  values_ += part.values_;
}

std::string TraceHash::line(std::string_view name) const {
  return fmt::format("{:016x}  {} ({} frames, {} events, {} values)\n", hash_, name, frames_,
                     events_, values_);
}

}  // namespace retap::test
