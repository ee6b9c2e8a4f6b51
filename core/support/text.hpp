#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Helpers for reading words and for writing error messages.
namespace retap {

/// The candidate that `name` is most likely a slip for; null if there are none.
const std::string* nearest_word(std::string_view name, std::span<const std::string> candidates);

/// `; did you mean "jump"?` for the nearest candidate, or nothing if there are none.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

/// Where `word` is among `choices`, in any letter case. Otherwise throws `Error`, with no place:
/// `unknown WHAT "word"; did you mean ...`.
std::size_t choice_index(std::string_view what, std::string_view word,
                         std::span<const std::string_view> choices);

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

/// `"jump"`, as messages show a user's word.
std::string in_quotes(std::string_view text);

/// The parts of `text` between its spaces and tabs.
std::vector<std::string_view> split_at_blanks(std::string_view text);

}  // namespace retap
