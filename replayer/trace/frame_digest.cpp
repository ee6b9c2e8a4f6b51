#include "trace/frame_digest.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "base/quoting.hpp"
#include "trace/fnv1a.hpp"
#include "trace/json.hpp"
#include "trace/trace_text.hpp"

namespace retap {

std::string FrameDigest::hash() const {
  std::string bytes;
  for (const auto& [name, value] : values_) {
    const double* number = std::get_if<double>(&value);
    bytes += name + '\0';
    bytes += number != nullptr ? fmt::format("{:016x}", std::bit_cast<std::uint64_t>(*number))
                               : '"' + std::get<std::string>(value);
    bytes += '\0';
  }
  return fmt::format("{:016x}", fnv1a(bytes));
}

std::optional<std::string> FrameDigest::add(const TraceFrame& frame, bool whole) {
  if (frame.loading) {
    values_.clear();
    fresh_ = true;
    return std::nullopt;
  }
  Json changed = Json::object();
  for (const TraceValue& value : frame.values) {
    values_[value.name] = value.value;
    changed[value.name] = value_json(value.value);
  }
  if (whole) {
    for (const auto& [name, value] : values_) changed[name] = value_json(value);
  }
  hash_ = hash();
  return json_line(
      {{"hash", hash_}, {std::exchange(fresh_, false) || whole ? "all" : "changed", changed}});
}

bool FrameDigest::follow(std::string_view digest) {
  // Digests are flat, and the parser's own recursion is no place for a stranger's nesting.
  const auto is_flat = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    return depth <= 2;
  };
  const Json json = Json::parse(digest, is_flat, false);
  const auto hash = json.find("hash");
  const auto values = json.find(json.contains("all") ? "all" : "changed");
  if (hash == json.end() || !hash->is_string() || values == json.end() || !values->is_object()) {
    return false;
  }
  hash_ = hash->get<std::string>();
  if (json.contains("all")) values_.clear();
  for (const auto& [name, value] : values->items()) {
    if (!value.is_number() && !value.is_string()) return false;
    values_[name] = value.is_number() ? Value{value.get<double>()} : value.get<std::string>();
  }
  return true;
}

std::optional<std::string> FrameDigest::difference(const FrameDigest& expected,
                                                   std::string_view expected_in) const {
  if (hash_ == expected.hash_) return std::nullopt;
  const auto shown = [](const FrameDigest& digest, const std::string& name) {
    const auto found = digest.values_.find(name);
    return found == digest.values_.end() ? "not reported" : format_value(found->second);
  };
  for (const FrameDigest* side : {&expected, this}) {
    for (const auto& [name, value] : side->values_) {
      if (shown(*this, name) == shown(expected, name)) continue;
      return fmt::format("{} is {}, but was {} in {}", quote_if_needed(name), shown(*this, name),
                         shown(expected, name), expected_in);
    }
  }
  return fmt::format("its hash is {}, but was {} in {}", hash_, printable(expected.hash_),
                     expected_in);
}

}  // namespace retap
