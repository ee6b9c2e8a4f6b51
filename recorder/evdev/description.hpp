#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace retap::inline recorder {

/// As `input_absinfo`.
struct EvdevAxis {
  std::int32_t min = 0;
  std::int32_t max = 0;
  std::int32_t fuzz = 0;
  std::int32_t flat = 0;
  std::int32_t resolution = 0;
  std::optional<std::int32_t> value{};  ///< at the start; at rest if unknown
};

/// What the kernel says about one `/dev/input/event*` node. Any of it may be missing.
struct EvdevDescription {
  std::string name;
  std::uint16_t bus = 0;
  std::uint16_t vendor = 0;
  std::uint16_t product = 0;
  std::uint16_t version = 0;
  std::set<std::uint16_t> properties;  ///< `INPUT_PROP_*`
  std::set<std::uint16_t> keys;        ///< `KEY_*` and `BTN_*`
  std::set<std::uint16_t> held;        ///< the keys that are down at the start
  std::set<std::uint16_t> relative;
  std::map<std::uint16_t, EvdevAxis> absolute;
  /// The codes are only those that a log happens to use, so their order says nothing.
  bool partial = false;
};

}  // namespace retap::inline recorder
