#include "trace/frame_digest.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "base/quoting.hpp"
#include "trace/format.hpp"

namespace retap::inline trace {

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
  return Json{{"hash", hash_}, {std::exchange(fresh_, false) || whole ? "all" : "changed", changed}}
      .line();
}

bool FrameDigest::follow(std::string_view digest) {
  const Json json = Json::parse(digest);
  const bool is_whole = !json.at("all").is_null();
  const Json::Object* values = json.at(is_whole ? "all" : "changed").members();
  if (json.at("hash").text() == nullptr || values == nullptr) return false;
  hash_ = *json.at("hash").text();
  if (is_whole) values_.clear();
  for (const auto& [name, value] : *values) {
    if (!value.number() && value.text() == nullptr) return false;
    values_[name] = value.number() ? Value{*value.number()} : *value.text();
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

}  // namespace retap::inline trace
