#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "retap/error.hpp"

namespace retap {
namespace {

/// Only this much of a name is compared, so that a huge one costs no more.
constexpr std::size_t kComparedLetters = 80;

/// Edit distance, where swapping two neighbours is one edit. A wrong letter costs a little more
/// than a missing one, so that `lshift` is nearer to `left_shift` than to `left`.
std::size_t typing_distance(std::string_view typed, std::string_view meant) {
  constexpr std::size_t kMissing = 2;
  constexpr std::size_t kSwapped = 2;
  constexpr std::size_t kWrong = 3;
  std::vector<std::size_t> row(meant.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j * kMissing;
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= typed.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i * kWrong;
    for (std::size_t j = 1; j < row.size(); ++j) {
      row[j] = std::min({above[j] + kWrong, row[j - 1] + kMissing,
                         above[j - 1] + (typed[i - 1] == meant[j - 1] ? 0 : kWrong)});
      if (i > 1 && j > 1 && typed[i - 1] == meant[j - 2] && typed[i - 2] == meant[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + kSwapped);
      }
    }
  }
  return row.back();
}

std::string place_prefix(const Place& place) {
  if (place.line <= 0) return place.file.empty() ? "" : place.file + ": ";
  return (place.file.empty() ? "line " : place.file + ":") + std::to_string(place.line) + ": ";
}

}  // namespace

const std::string* nearest_word(std::string_view name, std::span<const std::string> candidates) {
  const std::string typed = lower_case(name.substr(0, kComparedLetters));
  const std::string* nearest = nullptr;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string& candidate : candidates) {
    const std::size_t distance =
        typing_distance(typed, lower_case(candidate.substr(0, kComparedLetters)));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  const std::string* nearest = nearest_word(name, candidates);
  return nearest == nullptr ? "" : "; did you mean " + in_quotes(*nearest) + "?";
}

std::size_t choice_index(std::string_view what, std::string_view word,
                         std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, lower_case(word));
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  const std::vector<std::string> names(choices.begin(), choices.end());
  throw Error("unknown " + std::string(what) + " " + in_quotes(word) + did_you_mean(word, names));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

std::vector<std::string_view> split_at_blanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(kBlanks); start != std::string_view::npos;) {
    const std::size_t stop = text.find_first_of(kBlanks, start);
    words.push_back(text.substr(start, stop - start));
    start = text.find_first_not_of(kBlanks, stop);
  }
  return words;
}

Error::Error(Place place, std::string cause)
    : std::runtime_error(place_prefix(place) + cause),
      place_(std::move(place)),
      cause_(std::move(cause)) {}

}  // namespace retap
