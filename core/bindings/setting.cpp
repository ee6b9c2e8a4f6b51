#include "bindings/setting.hpp"

#include <algorithm>

#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap {

Setting Setting::operator[](std::string_view key) const {
  Setting inner = *this;
  inner.path_.emplace_back(key);
  inner.key_ = key;
  return inner;
}

Setting Setting::item(std::size_t index) const {
  Setting inner = *this;
  inner.path_.push_back(std::to_string(index));
  return inner;
}

Setting Setting::on_line(int line) const {
  Setting placed = *this;
  placed.place_.line = line;
  return placed;
}

void Setting::fail(const std::string& cause) const { throw BindingsError(place_, cause, path_); }

void Setting::out_of_range(const std::string& value, const std::string& rule) const {
  fail(key_ + " = " + value + " is out of range: it must be " + rule);
}

void Setting::require_range(Fixed value, Fixed least, Fixed most) const {
  if (value >= least && value <= most) return;
  out_of_range(format_fixed(value),
               most == kLargest && value < least
                   ? "at least " + format_fixed(least)
                   : "from " + format_fixed(least) + " to " + format_fixed(most));
}

void Setting::require_range(Micros value, Micros least, Micros most) const {
  if (value < least) out_of_range(format_time(value), "at least " + format_time(least));
  if (value > most) out_of_range(format_time(value), "at most " + format_time(most));
}

void Setting::require_positive(Fixed value, Fixed most) const {
  if (value <= Fixed{}) out_of_range(format_fixed(value), "above 0");
  if (value > most) out_of_range(format_fixed(value), "at most " + format_fixed(most));
}

void Setting::require_positive(Micros value) const {
  if (value <= Micros{}) out_of_range(format_time(value), "above 0");
  require_range(value, Micros{});
}

void Setting::require_name(std::string_view what, const std::string& name) const {
  const auto splits_a_word = [](unsigned char letter) {
    return letter <= ' ' || letter == '@' || letter == 0x7f;
  };
  if (name.empty()) fail("the " + std::string(what) + " has an empty name");
  if (std::ranges::any_of(name, splits_a_word)) {
    fail("the name of the " + std::string(what) + " " + in_quotes(name) +
         " must be one word with no @, so that scripts can write it");
  }
}

}  // namespace retap
