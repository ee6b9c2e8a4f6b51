#include "text/word_cursor.hpp"

#include <fmt/core.h>

#include <limits>

#include "retap/error.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap::inline take {

bool WordCursor::accept(std::string_view keyword) {
  if (done() || words_[next_].quoted || words_[next_].text.size() != keyword.size() ||
      lower_case(words_[next_].text) != keyword) {
    return false;
  }
  ++next_;
  return true;
}

const std::string& WordCursor::word(std::string_view what) {
  if (done()) expected(what);
  return words_[next_++].text;
}

std::int64_t WordCursor::integer(std::string_view what, std::int64_t lowest, std::int64_t highest) {
  const auto number = done() ? std::nullopt : parse_integer(words_[next_].text);
  if (!number || *number < lowest || *number > highest) {
    expected(fmt::format("{} from {} to {}", what, lowest, highest));
  }
  ++next_;
  return *number;
}

std::int32_t WordCursor::raw_value() {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(integer("a whole number", Limits::min(), Limits::max()));
}

Micros WordCursor::time() {
  const auto time = done() ? std::nullopt : parse_time(words_[next_].text);
  if (!time) expected("a time such as 250us, 105ms, 1.5s or 7:12.5");
  ++next_;
  return *time;
}

DeviceId WordCursor::device() {
  const auto device = done() ? std::nullopt : parse_device(words_[next_].text);
  if (!device) expected("a device such as pad, pad2, joy, key or mouse");
  ++next_;
  return *device;
}

ControlRef WordCursor::control() {
  const std::string& name = word("a control such as pad.a");
  const auto control = parse_control(name);
  if (!control) throw Error(unknown_control(name));
  return *control;
}

void WordCursor::finish() const {
  if (!done()) expected("the end of the line");
}

void WordCursor::expected(std::string_view what) const {
  constexpr std::size_t kShown = 60;
  std::string cause = fmt::format("expected {}", what);
  if (next_ > 0) cause += " after " + quote(words_[next_ - 1].text.substr(0, kShown));
  if (!done()) cause += ", not " + quote(words_[next_].text.substr(0, kShown));
  throw Error(cause);
}

}  // namespace retap::inline take
