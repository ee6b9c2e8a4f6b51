#include "loader/field.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "retap/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace retap::loader {

void Field::fail(const std::string& cause) const { throw Error({*file_, line()}, cause); }

void Field::expected(std::string_view wanted) const {
  std::ostringstream found;
  if (is_table() || is_list()) {
    found << (is_table() ? "a table" : "a list");
  } else {
    found << toml::toml_formatter(*node_, toml::format_flags::allow_unicode_strings |
                                              toml::format_flags::relaxed_float_precision);
  }
  fail(key_ + " must be " + std::string(wanted) + ", not " + found.str());
}

bool Field::flag() const {
  if (!node_->is_boolean()) expected("true or false");
  return node_->as_boolean()->get();
}

int Field::integer() const {
  if (!node_->is_integer()) expected("a whole number");
  const std::int64_t whole = node_->as_integer()->get();
  if (!std::in_range<int>(whole)) fail(key_ + " = " + std::to_string(whole) + " is out of range");
  return static_cast<int>(whole);
}

Fixed Field::number() const {
  const std::optional<double> real = node_->is_number() ? node_->value<double>() : std::nullopt;
  if (!node_->is_number()) expected("a number");
  if (!real || !(std::abs(*real) <= 2e9)) expected("a number from -2000000000 to 2000000000");
  const Fixed rounded = Fixed::from_double(*real);
  if (rounded == Fixed{} && *real != 0) expected("0 or at least a millionth");
  return rounded;
}

Micros Field::time() const {
  const std::optional<Micros> time = node_->is_string() ? parse_time(text()) : std::nullopt;
  if (!time) expected("a time with a unit, in quotes, such as \"100ms\"");
  return *time;
}

std::string Field::text() const {
  if (!node_->is_string()) expected("a name in quotes");
  return node_->as_string()->get();
}

Field Field::child(const toml::node& node, std::string_view key) const {
  Field inner(node, *file_);
  inner.key_ = key;
  return inner;
}

std::vector<Field> Field::items() const {
  if (!is_list()) return {*this};
  std::vector<Field> items;
  for (const toml::node& item : *node_->as_array()) items.push_back(child(item, key_));
  return items;
}

const toml::table& Field::table() const {
  if (!is_table()) expected("a table");
  return *node_->as_table();
}

std::vector<Field> Field::entries() const {
  std::vector<Field> entries;
  for (const auto& [key, value] : table()) entries.push_back(child(value, key.str()));
  std::ranges::stable_sort(entries, [](const Field& a, const Field& b) {
    return a.node_->source().begin < b.node_->source().begin;
  });
  return entries;
}

std::optional<Field> Field::find(std::string_view key) const {
  const toml::node* value = table().get(key);
  if (value == nullptr) return std::nullopt;
  return child(*value, key);
}

Field Field::required(std::string_view key, std::string_view what) const {
  std::optional<Field> value = find(key);
  if (!value) fail(std::string(what) + " needs the key " + in_quotes(key));
  return *value;
}

void Field::allow_only(const std::vector<std::string>& keys) const {
  for (const Field& entry : entries()) {
    if (std::ranges::find(keys, entry.key_) != keys.end()) continue;
    entry.fail("unknown key " + in_quotes(entry.key_) + did_you_mean(entry.key_, keys));
  }
}

std::optional<Field> Field::follow(const std::vector<std::string>& path) const {
  Field here = *this;
  std::optional<Field> last_item;
  for (const std::string& step : path) {
    const std::optional<std::int64_t> index = parse_integer(step);
    if (here.is_table() && here.has(step)) {
      here = *here.find(step);
    } else if (index && *index >= 0 && *index < std::ssize(here.items())) {
      last_item = here = here.items()[*index];
    } else {
      return last_item;
    }
  }
  return here;
}

}  // namespace retap::loader
