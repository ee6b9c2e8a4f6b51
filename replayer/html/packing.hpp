#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "trace/json.hpp"

// The compact forms of a timeline's data. page/unpack.js reads them.
namespace retap {

/// Each item's number, less that of the item before: small numbers, which compress well.
template <typename Items, typename Number>
std::vector<std::int64_t> differences(const Items& items, Number number) {
  std::vector<std::int64_t> steps;
  steps.reserve(items.size());
  std::int64_t last = 0;
  for (const auto& item : items) {
    const std::int64_t next = number(item);
    steps.push_back(next - std::exchange(last, next));
  }
  return steps;
}

template <typename Items>
std::vector<std::int64_t> time_differences(const Items& items) {
  return differences(items, [](const auto& item) { return item.time.count(); });
}

/// As zlib's format, in base 64.
std::string pack(const Json& json);

/// At most `longest` bytes of it, and an ellipsis where more was cut off.
std::string shortened(std::string_view text, std::size_t longest);

}  // namespace retap
