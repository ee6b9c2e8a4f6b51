#include "report/shell_words.hpp"

#include <string_view>

#include "text/words.hpp"

namespace retap {
namespace {

std::string shell_quote(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  // Control characters would be lost on their way to the terminal, so they are spelled out.
  const bool spelled = printable(text) != text;
  const std::string escaped = quote(text);
  std::string quoted = spelled ? "$'" : "'";
  for (const char letter :
       spelled ? std::string_view(escaped).substr(1, escaped.size() - 2) : text) {
    quoted += letter != '\'' ? std::string(1, letter) : spelled ? "\\'" : "'\\''";
  }
  return quoted + '\'';
}

}  // namespace

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_quote(word);
  return line;
}

}  // namespace retap
