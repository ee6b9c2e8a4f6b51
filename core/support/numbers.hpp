#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "retap/fixed.hpp"

namespace retap {

/// Each reads the whole text, in any locale, and is empty if that is not such a number.
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);
std::optional<double> parse_number(std::string_view text);  ///< finite
std::optional<Fixed> parse_fixed(std::string_view text);    ///< within ±2e9

/// Exact, with no trailing zeros.
std::string format_fixed(Fixed number);

/// The SplitMix64 generator, which gives the same numbers everywhere.
class SplitMix64 {
 public:
  explicit SplitMix64(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

 private:
  std::uint64_t state_;
};

}  // namespace retap
