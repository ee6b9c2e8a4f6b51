#include "script/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "support/names.hpp"

namespace retap {

bool comes_next(WordCursor words, std::string_view keyword) { return words.accept(keyword); }

void read_keyword(WordCursor& words, std::string_view keyword) {
  if (!words.accept(keyword)) words.expected(quote(keyword));
}

EventPattern read_event(WordCursor& words) {
  return parse_event_pattern(words.word("an event such as action:jump"));
}

Moment read_moment(WordCursor& words, const WaitNames& waits) {
  const std::string_view text = words.done() ? std::string_view() : words.rest().front().text;
  const std::size_t plus = text.find('+');
  Moment moment{.anchor = std::string(text.substr(0, plus))};
  if (!waits.contains(moment.anchor)) {
    if (text.empty() || std::isalpha(static_cast<unsigned char>(text.front())) == 0) {
      return {words.time()};
    }
    throw Error(fmt::format("{} is no time, and no wait above has that name{}",
                            quote(moment.anchor),
                            did_you_mean(moment.anchor, std::vector(waits.begin(), waits.end()))));
  }
  const std::optional<Micros> offset =
      plus == std::string_view::npos ? Micros{0} : parse_time(text.substr(plus + 1));
  if (!offset) words.expected(fmt::format("a time such as {}+105ms", moment.anchor));
  words.word("a time");
  moment.offset = *offset;
  return moment;
}

std::vector<Rate> read_rates(WordCursor& words) {
  std::vector<Rate> rates;
  do {
    std::string text = words.word("a rate such as 30hz");
    // People write spaces after the commas of `vary(…)`, and commas between rates.
    for (bool open = text.find('(') != std::string::npos && text.find(')') == std::string::npos;
         open && !words.done();) {
      const std::string& more = words.word("the rest of the rate");
      text += more;
      open = more.find(')') == std::string::npos;
    }
    if (text.ends_with(',')) text.pop_back();
    rates.push_back(parse_rate(text));
  } while (!words.done() && !comes_next(words, "expect") && !comes_next(words, "require"));
  return rates;
}

std::string read_path(WordCursor& words, const std::string& folder, std::string_view what) {
  if (!words.done() && words.rest().front().text.empty()) words.expected(what);
  return (std::filesystem::path(folder) / words.word(what)).string();
}

}  // namespace retap
