#pragma once

#include <map>

#include "integrations/traps/reading.hpp"
#include "trace/condition.hpp"

namespace retap::inline probes {

/// How the bytes that a probe reads become a value.
struct ValueFormat {
  enum class Kind : std::uint8_t { natural, integer, real, truth, text };

  Kind kind = Kind::natural;
  std::int64_t bits = 64;
  std::map<std::uint64_t, std::string> names{};  ///< of an enum

  /// Throws `Error`, with no place, if no value of this format can be compared so.
  void require_comparable(const Condition& condition) const;

  [[nodiscard]] Value decode(const ReadBytes& read) const;
};

inline std::uint64_t low_bits(std::uint64_t number, std::int64_t bits) {
  return bits >= 64 ? number : number & ((std::uint64_t{1} << bits) - 1);
}

}  // namespace retap::inline probes
