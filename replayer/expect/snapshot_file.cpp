#include "expect/snapshot_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "files/line_reader.hpp"
#include "logs/scanner.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

constexpr std::string_view kSnapshotMagic = "retap snapshot ";
constexpr std::string_view kSnapshotVersion = "1";
constexpr std::string_view kRunHeading = "run ";

void read_snapshot_version(std::string_view line, const Place& place) {
  if (!line.starts_with(kSnapshotMagic)) {
    throw Error(place, "this is no snapshot: it does not start with \"retap snapshot 1\"");
  }
  line.remove_prefix(kSnapshotMagic.size());
  if (line != kSnapshotVersion) {
    throw Error(place, fmt::format("the snapshot has version {}, and this retap reads version {}",
                                   quote_if_needed(line), kSnapshotVersion));
  }
}

}  // namespace

std::string snapshot_path(const ScriptTest& test) {
  std::filesystem::path path = test.source.place.file;
  return path.replace_extension(file_word(test.name) + ".snap").string();
}

SnapshotRuns read_snapshot(const std::string& path) {
  SnapshotRuns runs;
  std::error_code unreadable;
  if (!std::filesystem::exists(path, unreadable)) return runs;
  LineReader reader(path);
  bool has_version = false;
  std::vector<std::string>* lines = nullptr;
  while (const std::optional<std::string_view> next = reader.next()) {
    const std::string_view line = trim_blanks(*next);
    if (line.empty() || line.starts_with('#')) continue;
    if (!std::exchange(has_version, true)) {
      read_snapshot_version(line, reader.place());
    } else if (line.starts_with(kRunHeading)) {
      lines = &runs[std::string(line.substr(kRunHeading.size()))];
    } else if (lines != nullptr) {
      lines->emplace_back(line);
    } else {
      throw Error(reader.place(), "expected a heading such as \"run 60hz\" before the trace");
    }
  }
  return runs;
}

std::string format_snapshot(const SnapshotRuns& runs, const ScriptTest& test) {
  std::string text =
      fmt::format("{}{}\n# test {}\n", kSnapshotMagic, kSnapshotVersion, quote(test.name));
  for (const RunCase& run : cases_of(test.settings)) {
    const auto found = runs.find(format_case(run));
    if (found == runs.end()) continue;
    text += fmt::format("\n{}{}\n", kRunHeading, found->first);
    for (const std::string& line : found->second) text += "  " + line + '\n';
  }
  return text;
}

std::string file_word(std::string_view name) {
  constexpr std::size_t kLongest = 60;
  std::string word;
  std::uint64_t hash = 0;
  for (const char letter : name)
    hash = SplitMix64(hash ^ static_cast<unsigned char>(letter)).next();
  for (const char letter : lower_case(name.substr(0, kLongest))) {
    if (is_digit(letter) || (letter >= 'a' && letter <= 'z')) {
      word += letter;
    } else if (!word.empty() && !word.ends_with('-')) {
      word += '-';
    }
  }
  if (word.ends_with('-')) word.pop_back();
  // A name that cannot be read back from the word is told apart by its hash.
  std::string read_back = word;
  std::ranges::replace(read_back, '-', ' ');
  return read_back == name ? word : fmt::format("{}_{:08x}", word, hash >> 32);
}

}  // namespace retap
