#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "retap/trace.hpp"

// How values are compared.

namespace retap::inline trace {

/// What a probe reports while a pointer on its way leads nowhere. No C string can be this.
inline Value no_value() { return std::string(1, '\0'); }

inline bool is_no_value(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr && text->size() == 1 && text->front() == '\0';
}

enum class Relation : std::uint8_t { equal, unequal, less, at_most, greater, at_least };

inline constexpr std::array<std::string_view, 6> kRelationSigns{"==", "!=", "<", "<=", ">", ">="};

inline std::string_view sign_of(Relation relation) {
  return kRelationSigns.at(static_cast<std::size_t>(relation));
}

/// Whether `order`, which is below, at or above 0 as `<=>` gives it, meets the relation.
bool satisfies(Relation relation, std::int64_t order);

inline constexpr double kDefaultTolerance = 0.0001;

/// Below, at or above 0. Empty where either is no value, or one is text and the other a number.
/// Beside a number, `true` is 1 and `false` is 0. `other` may give an enumerator its scope.
std::optional<int> compare_values(const Value& one, const Value& other, double tolerance);

/// `air == 0`
struct Condition {
  std::string name;
  Relation relation = Relation::equal;
  Value bound{};
  double tolerance = kDefaultTolerance;

  [[nodiscard]] bool holds_for(const Value& value) const;

  friend bool operator==(const Condition&, const Condition&) = default;
};

}  // namespace retap::inline trace
