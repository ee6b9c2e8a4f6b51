#include "support/numbers.hpp"

#include <charconv>
#include <cmath>

namespace retap {
namespace {

/// `from_chars` takes a minus sign only.
std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

template <typename Number, typename... Options>
std::optional<Number> read_whole(std::string_view text, Options... options) {
  Number number{};
  const char* const last = text.data() + text.size();
  const auto [stop, fault] = std::from_chars(text.data(), last, number, options...);
  if (fault != std::errc{} || stop != last) return std::nullopt;
  return number;
}

}  // namespace

std::optional<std::int64_t> parse_integer(std::string_view text, int base) {
  return read_whole<std::int64_t>(without_plus(text), base);
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> number = read_whole<double>(without_plus(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<Fixed> parse_fixed(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || std::abs(*number) > 2e9) return std::nullopt;
  return Fixed::from_double(*number);
}

std::string format_fixed(Fixed number) {
  const std::int64_t whole = std::abs(number.millionths / Fixed::kOne);
  const std::int64_t fraction = std::abs(number.millionths % Fixed::kOne);
  std::string text = (number.millionths < 0 ? "-" : "") + std::to_string(whole);
  if (fraction == 0) return text;
  text += "." + std::to_string(Fixed::kOne + fraction).substr(1);
  text.erase(text.find_last_not_of('0') + 1);
  return text;
}

}  // namespace retap
