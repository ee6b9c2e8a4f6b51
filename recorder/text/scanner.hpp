#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "retap/time.hpp"

namespace retap::inline take {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Reads a line from the left. Each step skips blanks first, and says whether it found
/// what it was asked for.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
    return rest_;
  }

  bool take(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  /// Moves to just after the next `text`.
  bool pass(std::string_view text) {
    const std::size_t found = rest_.find(text);
    if (found == std::string_view::npos) return false;
    rest_.remove_prefix(found + text.size());
    return true;
  }

  /// Letters, digits and underscores.
  std::string_view name() {
    const std::string_view text = rest();
    const auto length = std::ranges::find_if_not(text, is_in_name) - text.begin();
    rest_.remove_prefix(length);
    return text.substr(0, length);
  }

  /// Leading zeros mean nothing. Fails if the number does not fit, or runs on into other letters.
  template <int Base = 10, typename Integer>
  bool number(Integer& value) {
    static_assert(sizeof value <= 4);
    // By hand, since `std::from_chars` would take a fifth of an import's time.
    const std::string_view text = rest();
    const bool negative = std::is_signed_v<Integer> && text.starts_with('-');
    const std::size_t first = negative ? 1 : 0;
    std::size_t at = first;
    std::int64_t size = 0;
    for (; at < text.size() && size <= UINT32_MAX; ++at) {
      const int digit = kDigitValues[static_cast<unsigned char>(text[at])];
      if (digit >= Base) break;
      size = size * Base + digit;
    }
    const std::int64_t whole = negative ? -size : size;
    if (at == first || !std::in_range<Integer>(whole) || runs_on(text.substr(at))) return false;
    value = static_cast<Integer>(whole);
    rest_.remove_prefix(at);
    return true;
  }

  /// Seconds with a decimal point, down to whole microseconds.
  bool seconds(Micros& time) {
    constexpr std::size_t kMostDigits = 12;
    const std::string_view text = rest();
    std::int64_t count = 0;
    std::size_t at = 0;
    for (; at < text.size() && is_digit(text[at]) && at < kMostDigits; ++at) {
      count = count * 10 + (text[at] - '0');
    }
    if (at == 0 || at + 1 >= text.size() || text[at] != '.' || !is_digit(text[++at])) return false;
    for (int place = 0; place < 6; ++place) {
      count = count * 10 + (at < text.size() && is_digit(text[at]) ? text[at++] - '0' : 0);
    }
    while (at < text.size() && is_digit(text[at])) ++at;
    if (runs_on(text.substr(at))) return false;
    rest_.remove_prefix(at);
    time = Micros{count};
    return true;
  }

  /// What is left, less the quotes around it if it has any.
  std::string_view unquoted() {
    const std::string_view text = rest();
    const std::size_t last = text.rfind('"');
    return text.starts_with('"') && last > 0 ? text.substr(1, last - 1) : text;
  }

 private:
  /// By letter: its value as a hexadecimal digit, or 16.
  static constexpr auto kDigitValues = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(16);
    for (std::uint8_t digit = 0; digit < 16; ++digit) {
      values["0123456789abcdef"[digit]] = values["0123456789ABCDEF"[digit]] = digit;
    }
    return values;
  }();

  static constexpr bool is_in_name(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
  }

  static constexpr bool runs_on(std::string_view after) {
    return !after.empty() && (is_in_name(after.front()) || after.front() == '.');
  }

  std::string_view rest_;
};

}  // namespace retap::inline take
