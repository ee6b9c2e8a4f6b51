#include "trace/frame_codec.hpp"

#include <bit>

namespace retap {
namespace {

/// Printed lines may all differ, and must not fill the memory.
constexpr std::size_t kMostNumberedNames = 4096;

/// Seven bits a byte, lowest first.
void put_number(std::uint64_t number, std::string& bytes) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

std::int64_t take_number(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return static_cast<std::int64_t>(number);
  }
}

void put_text(std::string_view text, std::string& bytes) {
  put_number(text.size(), bytes);
  bytes += text;
}

std::string take_text(std::string_view& bytes) {
  const std::size_t size = take_number(bytes);
  std::string text(bytes.substr(0, size));
  bytes.remove_prefix(size);
  return text;
}

void put_step(std::optional<std::int64_t> step, std::string& bytes) {
  put_number(step ? 1 : 0, bytes);
  if (step) put_number(*step, bytes);
}

std::optional<std::int64_t> take_step(std::string_view& bytes) {
  return take_number(bytes) != 0 ? std::optional(take_number(bytes)) : std::nullopt;
}

}  // namespace

void FrameEncoder::put_name(const std::string& name, std::string& bytes) {
  const auto known = numbers_.find(name);
  put_number(known != numbers_.end() ? known->second + 1 : 0, bytes);
  if (known != numbers_.end()) return;
  put_text(name, bytes);
  if (numbers_.size() < kMostNumberedNames) numbers_.emplace(name, numbers_.size());
}

std::string FrameDecoder::take_name(std::string_view& bytes) {
  if (const std::int64_t number = take_number(bytes); number != 0) return names_[number - 1];
  std::string name = take_text(bytes);
  if (names_.size() < kMostNumberedNames) names_.push_back(name);
  return name;
}

void FrameEncoder::encode(const TraceFrame& frame, std::string& bytes) {
  put_number(frame.index, bytes);
  put_number(frame.time.count(), bytes);
  put_step(frame.last_step, bytes);
  put_number(frame.loading ? 1 : 0, bytes);
  put_number(frame.events.size(), bytes);
  for (const TraceEvent& event : frame.events) {
    put_number(static_cast<std::uint64_t>(event.id), bytes);
    put_number(static_cast<std::uint64_t>(event.cause), bytes);
    put_number((frame.time - event.time).count(), bytes);
    put_step(event.step, bytes);
    for (const std::string* name : {&event.stage, &event.name, &event.detail})
      put_name(*name, bytes);
  }
  put_number(frame.values.size(), bytes);
  for (const TraceValue& value : frame.values) {
    put_name(value.name, bytes);
    put_step(value.step, bytes);
    put_number(value.value.index(), bytes);
    const double* number = std::get_if<double>(&value.value);
    number != nullptr ? put_number(std::bit_cast<std::uint64_t>(*number), bytes)
                      : put_text(std::get<std::string>(value.value), bytes);
  }
}

void FrameDecoder::decode(std::string_view& bytes, TraceFrame& frame) {
  frame.index = take_number(bytes);
  frame.time = Micros{take_number(bytes)};
  frame.last_step = take_step(bytes);
  frame.loading = take_number(bytes) != 0;
  frame.events.resize(take_number(bytes));
  for (TraceEvent& event : frame.events) {
    event.id = EventId{take_number(bytes)};
    event.cause = EventId{take_number(bytes)};
    event.time = frame.time - Micros{take_number(bytes)};
    event.frame = frame.index;
    event.step = take_step(bytes);
    for (std::string* name : {&event.stage, &event.name, &event.detail}) *name = take_name(bytes);
  }
  frame.values.resize(take_number(bytes));
  for (TraceValue& value : frame.values) {
    value.name = take_name(bytes);
    value.step = take_step(bytes);
    const bool is_number = take_number(bytes) == 0;
    value.value = is_number ? Value{std::bit_cast<double>(take_number(bytes))} : take_text(bytes);
  }
}

}  // namespace retap
