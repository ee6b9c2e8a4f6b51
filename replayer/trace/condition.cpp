#include "trace/condition.hpp"

#include <algorithm>
#include <cmath>

namespace retap::inline trace {
namespace {

std::optional<double> as_number(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return std::get<double>(value);
  if (*text != "true" && *text != "false") return std::nullopt;
  return *text == "true" ? 1 : 0;
}

}  // namespace

bool satisfies(Relation relation, std::int64_t order) {
  switch (relation) {
    case Relation::equal:
      return order == 0;
    case Relation::unequal:
      return order != 0;
    case Relation::less:
      return order < 0;
    case Relation::at_most:
      return order <= 0;
    case Relation::greater:
      return order > 0;
    case Relation::at_least:
      break;
  }
  return order >= 0;
}

std::optional<int> compare_values(const Value& one, const Value& other, double tolerance) {
  if (is_no_value(one) || is_no_value(other)) return std::nullopt;
  if (std::holds_alternative<std::string>(one) && std::holds_alternative<std::string>(other)) {
    const auto& text = std::get<std::string>(one);
    const auto& bound = std::get<std::string>(other);
    return bound.ends_with("::" + text) ? 0 : text.compare(bound);
  }
  const std::optional<double> left = as_number(one);
  const std::optional<double> right = as_number(other);
  if (!left || !right) return std::nullopt;
  // In binary, 0.51 is a hair more than 0.01 away from 0.5.
  const double rounding = tolerance > 0 ? std::max(std::abs(*left), std::abs(*right)) * 1e-15 : 0;
  if (std::abs(*left - *right) <= tolerance + rounding) return 0;
  return *left < *right ? -1 : 1;
}

bool Condition::holds_for(const Value& value) const {
  const std::optional<int> order = compare_values(value, bound, tolerance);
  return order && satisfies(relation, *order);
}

}  // namespace retap::inline trace
