#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/quoting.hpp"
#include "retap/control.hpp"
#include "retap/time.hpp"

namespace retap::inline take {

/// Takes a line's words from the front. Throws `Error`, with no place, saying what it expected.
class WordCursor {
 public:
  explicit WordCursor(std::span<const Word> words) : words_(words) {}

  [[nodiscard]] bool done() const { return next_ == words_.size(); }
  [[nodiscard]] std::span<const Word> rest() const { return words_.subspan(next_); }

  /// Takes the next word if it is this keyword, in any letter case.
  bool accept(std::string_view keyword);

  const std::string& word(std::string_view what);
  std::int64_t integer(std::string_view what, std::int64_t lowest, std::int64_t highest);
  std::int32_t raw_value();
  Micros time();
  DeviceId device();
  ControlRef control();
  void finish() const;

  /// Says that `what` should come next.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::span<const Word> words_;
  std::size_t next_ = 0;
};

}  // namespace retap::inline take
