#include "trace/frame_digest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/quoting.hpp"
#include "trace/condition.hpp"
#include "trace/format.hpp"

namespace retap::inline trace {
namespace {

bool follow_values(const Json& json, std::map<std::string, Value>& values) {
  if (json.members() == nullptr) return false;
  for (const auto& [name, value] : *json.members()) {
    if (!value.is_null() && !value.number() && value.text() == nullptr) return false;
    values[name] = value.is_null()  ? no_value()
                   : value.number() ? Value{*value.number()}
                                    : *value.text();
  }
  return true;
}

}  // namespace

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

bool FrameDigest::update(const TraceFrame& frame) {
  if (frame.loading) {
    values_ = probed_ = {};
    fresh_ = true;
    return false;
  }
  for (const TraceValue& value : frame.values) {
    const auto line = probe_lines_.find(value.name);
    (line != probe_lines_.end() ? probed_[line->second] : values_[value.name]) = value.value;
  }
  hash_ = hash();
  return true;
}

std::optional<std::string> FrameDigest::add(const TraceFrame& frame, bool whole,
                                            const ShownPicture* shown) {
  if (!update(frame)) return std::nullopt;
  Json changed = Json::object();
  Json probed = Json::object();
  for (const TraceValue& value : frame.values) {
    const auto line = probe_lines_.find(value.name);
    (line != probe_lines_.end() ? probed[line->second] : changed[value.name]) =
        value_json(value.value);
  }
  if (whole) {
    for (const auto& [name, value] : values_) changed[name] = value_json(value);
    for (const auto& [line, value] : probed_) probed[line] = value_json(value);
  }
  Json digest{{"hash", hash_},
              {std::exchange(fresh_, false) || whole ? "all" : "changed", changed}};
  if (!probed.members()->empty()) digest["probes"] = std::move(probed);
  if (shown != nullptr && !shown->picture.pixels.empty()) add_thumbnail(*shown, frame.time, digest);
  return digest.line();
}

void FrameDigest::add_thumbnail(const ShownPicture& shown, Micros time, Json& digest) {
  if (time < next_thumbnail_ && !shown.is_last && shown.renderer == renderer_) return;
  next_thumbnail_ = std::chrono::floor<std::chrono::seconds>(time) + std::chrono::seconds{1};
  digest["renderer"] = renderer_ = shown.renderer;
  digest["thumbnail"] = Thumbnail(shown.picture).json();
}

bool FrameDigest::follow_thumbnail(const Json& digest) {
  thumbnail_ = Thumbnail::parse(digest.at("thumbnail"));
  const std::string* renderer = digest.at("renderer").text();
  if (!thumbnail_ || renderer == nullptr)
    return digest.at("thumbnail").is_null() && digest.at("renderer").is_null();
  renderer_ = *renderer;
  return true;
}

bool FrameDigest::follow(std::string_view digest) {
  const Json json = Json::parse(digest);
  const bool is_whole = !json.at("all").is_null();
  if (json.at("hash").text() == nullptr) return false;
  hash_ = *json.at("hash").text();
  if (is_whole) values_ = probed_ = {};
  return follow_thumbnail(json) && follow_values(json.at(is_whole ? "all" : "changed"), values_) &&
         (json.at("probes").is_null() || follow_values(json.at("probes"), probed_));
}

void FrameDigest::adopt_values(const FrameDigest& other) {
  values_ = other.values_;
  hash_ = other.hash_;
}

std::vector<std::string> FrameDigest::probes_missing_in(const FrameDigest& other) const {
  std::vector<std::string> missing;
  for (const auto& [line, value] : probed_) {
    const auto is_it = [&wanted = line](const auto& probe) { return probe.second == wanted; };
    if (std::ranges::none_of(other.probe_lines_, is_it)) missing.push_back(line);
  }
  return missing;
}

std::optional<std::string> FrameDigest::probe_difference(const FrameDigest& expected,
                                                         std::string_view expected_in) const {
  for (const auto& [line, value] : probed_) {
    const auto was = expected.probed_.find(line);
    // JSON spells text that is not UTF-8 in another way.
    if (was == expected.probed_.end() || was->second == value ||
        value_json(was->second).line() == value_json(value).line())
      continue;
    return fmt::format("the probe {} is {}, but was {} in {}", printable(line), format_value(value),
                       format_value(was->second), expected_in);
  }
  return std::nullopt;
}

std::optional<std::string> FrameDigest::value_difference(const FrameDigest& expected,
                                                         std::string_view expected_in,
                                                         bool counts_picture) const {
  const auto shown = [](const FrameDigest& digest, const std::string& name) {
    const auto found = digest.values_.find(name);
    return found == digest.values_.end() ? "not reported" : format_value(found->second);
  };
  for (const FrameDigest* side : {&expected, this}) {
    for (const auto& [name, value] : side->values_) {
      if (!counts_picture && is_picture_hash(name)) continue;
      if (shown(*this, name) == shown(expected, name)) continue;
      return fmt::format("{} is {}, but was {} in {}", quote_if_needed(name), shown(*this, name),
                         shown(expected, name), expected_in);
    }
  }
  return std::nullopt;
}

std::optional<std::string> FrameDigest::difference_beside_picture(
    const FrameDigest& expected, std::string_view expected_in) const {
  if (auto what = probe_difference(expected, expected_in)) return what;
  return value_difference(expected, expected_in, false);
}

std::optional<std::string> FrameDigest::difference(const FrameDigest& expected,
                                                   std::string_view expected_in) const {
  if (auto what = probe_difference(expected, expected_in)) return what;
  if (hash_ == expected.hash_) return std::nullopt;
  if (auto what = value_difference(expected, expected_in, true)) return what;
  return fmt::format("its hash is {}, but was {} in {}", hash_, printable(expected.hash_),
                     expected_in);
}

}  // namespace retap::inline trace
