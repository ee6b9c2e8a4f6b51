#include "import/warnings.hpp"

#include <fmt/core.h>

#include "base/quoting.hpp"

namespace retap::inline recorder {

constexpr std::int64_t kWarningsPerTopic = 5;

void ImportWarnings::add(std::string_view topic, const Place& place, const std::string& what) {
  if (warn_ && ++counts_[topic] <= kWarningsPerTopic) warn_(Error(place, what).what());
}

void ImportWarnings::finish(const std::string& file) {
  for (const auto& [topic, count] : counts_) {
    if (count > kWarningsPerTopic) {
      warn_(fmt::format("{}: {} {} in all; the first {} are shown", file, count, topic,
                        kWarningsPerTopic));
    }
  }
  counts_.clear();
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  if (text.size() <= kLongest) return fmt::format("\"{}\"", printable(text));
  std::size_t length = kLongest;
  while (length > 0 && (text[length] & 0xc0) == 0x80) --length;  // not inside a character
  return fmt::format("\"{}...\"", printable(text.substr(0, length)));
}

}  // namespace retap::inline recorder
