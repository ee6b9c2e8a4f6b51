// Numbers and times, to and from text.

#include "support/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "retap/time.hpp"
#include "support/text.hpp"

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

constexpr Micros kMillisecond{1'000};
constexpr Micros kSecond{1'000'000};
constexpr Micros kMinute = 60 * kSecond;

bool only_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A decimal number of `unit`s, read exactly.
std::optional<Micros> parse_amount(std::string_view text, Micros unit) {
  const std::size_t point = text.find('.');
  const std::string_view whole = text.substr(0, point);
  const std::string_view fraction = point == std::string_view::npos ? "" : text.substr(point + 1);
  if (!only_digits(whole) || !only_digits(fraction)) return std::nullopt;

  const std::optional<std::int64_t> count =
      whole.empty() && !fraction.empty() ? 0 : parse_integer(whole);
  if (!count || *count > kNever / unit) return std::nullopt;
  Micros time = *count * unit;
  for (const char digit : fraction) {
    unit /= 10;
    if (unit == Micros{} && digit != '0') return std::nullopt;
    time += (digit - '0') * unit;
  }
  return time;
}

std::optional<Micros> parse_minutes_and_seconds(std::string_view text, std::size_t colon) {
  if (!only_digits(text.substr(0, colon))) return std::nullopt;
  const std::optional<Micros> minutes = parse_amount(text.substr(0, colon), kMinute);
  const std::optional<Micros> seconds = parse_amount(text.substr(colon + 1), kSecond);
  if (!minutes || !seconds || *seconds >= kMinute) return std::nullopt;
  return *minutes + *seconds;
}

std::optional<Micros> parse_with_unit(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Micros>, 3> kUnits{
      {{"us", Micros{1}}, {"ms", kMillisecond}, {"s", kSecond}}};
  for (const auto& [suffix, unit] : kUnits) {
    if (text.size() <= suffix.size()) continue;
    const std::size_t digits = text.size() - suffix.size();
    if (lower_case(text.substr(digits)) == suffix)
      return parse_amount(text.substr(0, digits), unit);
  }
  return std::nullopt;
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

std::optional<Micros> parse_time(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::optional<Micros> time = colon == std::string_view::npos
                                         ? parse_with_unit(text)
                                         : parse_minutes_and_seconds(text, colon);
  return time && *time < kNever ? time : std::nullopt;
}

std::string format_time(Micros time) {
  const Micros size = std::chrono::abs(time);
  if (size >= kSecond) return format_fixed({time.count()}) + "s";
  if (size >= kMillisecond || size == Micros{}) return format_fixed({time.count() * 1000}) + "ms";
  return std::to_string(time.count()) + "us";
}

}  // namespace retap
