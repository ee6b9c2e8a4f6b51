#include "trace/codec.hpp"

#include <cassert>

namespace retap::inline trace {
namespace {

/// Printed lines may all differ, and must not fill the memory.
constexpr std::size_t kMostNumberedNames = 4096;

}  // namespace

/// Seven bits a byte, lowest first.
std::uint64_t Codec::number(std::uint64_t given) {
  if (!is_decoding()) {
    std::uint64_t rest = given;
    for (; rest >= 0x80; rest >>= 7) *out_ += static_cast<char>(rest | 0x80);
    *out_ += static_cast<char>(rest);
    return given;
  }
  std::uint64_t decoded = 0;
  for (int shift = 0;; shift += 7) {
    assert(!in_->empty());
    const auto byte = static_cast<std::uint8_t>(in_->front());
    in_->remove_prefix(1);
    decoded |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return decoded;
  }
}

void Codec::bytes(void* data, std::size_t size) {
  if (is_decoding()) {
    assert(in_->size() >= size);
    in_->remove_prefix(in_->copy(static_cast<char*>(data), size));
  } else {
    out_->append(static_cast<const char*>(data), size);
  }
}

void Codec::transfer(std::string& text) {
  const std::size_t size = number(text.size());
  if (is_decoding()) text.resize(size);
  bytes(text.data(), size);
}

void Codec::transfer(Micros& time) {
  const Micros value(static_cast<Micros::rep>(number(time.count())));
  if (is_decoding()) time = value;
}

void Codec::transfer(std::map<std::string, std::string, std::less<>>& settings) {
  std::vector<std::string> texts;
  for (const auto& [key, value] : settings) texts.insert(texts.end(), {key, value});
  transfer(texts);
  for (std::size_t at = 0; is_decoding() && at < texts.size(); at += 2)
    settings[texts[at]] = texts[at + 1];
}

void Codec::name(std::string& text) {
  const auto known = is_decoding() ? numbers_.end() : numbers_.find(text);
  if (const std::uint64_t place = number(known != numbers_.end() ? known->second + 1 : 0)) {
    if (is_decoding()) text = names_[place - 1];
    return;
  }
  transfer(text);
  if (is_decoding() && names_.size() < kMostNumberedNames) names_.push_back(text);
  if (!is_decoding() && numbers_.size() < kMostNumberedNames)
    numbers_.emplace(text, numbers_.size());
}

void fields(Codec& codec, TraceEvent& event) {
  auto& [id, cause, time, frame, step, stage, name, detail, type] = event;
  codec(id, cause, time, frame, step, type);
  for (std::string* text : {&stage, &name, &detail}) codec.name(*text);
}

void fields(Codec& codec, TraceValue& change) {
  auto& [name, value, step] = change;
  codec.name(name);
  codec(value, step);
}

void fields(Codec& codec, TraceFrame& frame) {
  auto& [index, time, events, values, last_step, loading] = frame;
  codec(index, time, events, values, last_step, loading);
}

}  // namespace retap::inline trace
