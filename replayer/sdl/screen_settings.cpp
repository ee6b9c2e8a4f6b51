#include "sdl/screen_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

/// `count` numbers, of which the last two are a size.
std::vector<int> pixel_numbers(const std::string& name, const std::string& text, std::size_t count,
                               std::string_view form) {
  std::string spaced = text;
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == ',' || letter == 'x'; }, ' ');
  std::vector<int> numbers;
  for (const std::string_view word : split_at_blanks(spaced)) {
    const std::int64_t number = parse_integer(word).value_or(-1);
    numbers.push_back(number >= 0 && number <= kMaxPictureSide ? static_cast<int>(number) : -1);
  }
  if (numbers.size() != count || std::ranges::min(numbers) < 0 || numbers[count - 2] == 0 ||
      numbers[count - 1] == 0) {
    throw Error(fmt::format("the setting {} is {}, but must be {}, in pixels up to {}", quote(name),
                            quote(text), form, kMaxPictureSide));
  }
  return numbers;
}

}  // namespace

ScreenSettings read_screen_settings(const Settings& settings) {
  ScreenSettings screen;
  for (const auto& [name, text] : settings) {
    if (name == "screen.size") {
      const std::vector<int> size = pixel_numbers(name, text, 2, "WIDTHxHEIGHT");
      screen.display = {size[0], size[1]};
    } else if (name.starts_with("screen.")) {
      const std::vector<int> area = pixel_numbers(name, text, 4, "X,Y,WIDTH,HEIGHT");
      screen.areas[name + ".hash"] = {area[0], area[1], {area[2], area[3]}};
    }
  }
  return screen;
}

}  // namespace retap
