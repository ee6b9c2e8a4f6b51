#include "expect/snapshot_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/input_file.hpp"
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

SnapshotReader::SnapshotReader(std::string path) : path_(std::move(path)) {
  std::error_code unreadable;
  if (!std::filesystem::exists(path_, unreadable)) return;
  lines_.emplace(path_);
  if (const auto first = next_with_content()) read_snapshot_version(*first, lines_->place());
  while (const std::optional<std::string_view> line = next_with_content()) {
    if (line->starts_with(kRunHeading)) {
      const auto [earlier, is_new] =
          heading_lines_.emplace(line->substr(kRunHeading.size()), lines_->line_number());
      if (is_new) continue;
      throw Error(lines_->place(), fmt::format("line {} has the same run", earlier->second));
    }
    if (heading_lines_.empty()) {
      throw Error(lines_->place(), "expected a heading such as \"run 60hz\" before the trace");
    }
  }
}

std::optional<std::string_view> SnapshotReader::next_with_content() {
  while (const std::optional<std::string_view> next = lines_->next()) {
    const std::string_view line = trim_blanks(*next);
    if (!line.empty() && !line.starts_with('#')) return line;
  }
  return std::nullopt;
}

bool SnapshotReader::open_run(const std::string& heading) {
  const auto found = heading_lines_.find(heading);
  in_run_ = found != heading_lines_.end();
  if (!in_run_) return false;
  if (lines_->line_number() > found->second) lines_.emplace(path_);
  while (lines_->line_number() < found->second && lines_->next()) continue;
  return true;
}

std::optional<std::string_view> SnapshotReader::next() {
  const std::optional<std::string_view> line = in_run_ ? next_with_content() : std::nullopt;
  in_run_ = line && !line->starts_with(kRunHeading);
  return in_run_ ? line : std::nullopt;
}

std::string snapshot_start(const ScriptTest& test) {
  return fmt::format("{}{}\n# test {}\n", kSnapshotMagic, kSnapshotVersion, quote(test.name));
}

std::string snapshot_heading(const std::string& run) {
  return fmt::format("\n{}{}\n", kRunHeading, run);
}

std::string snapshot_line(std::string_view line) { return fmt::format("  {}\n", line); }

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
