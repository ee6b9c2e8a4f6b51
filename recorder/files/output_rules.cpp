#include "files/output_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "files/command_files.hpp"
#include "files/output_file.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"
#include "take/magic.hpp"

namespace retap {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesToTellBy = std::size_t{64} << 10;

/// Not through `InputFile`, which would make it an input.
std::string start_of(const std::string& path) {
  std::string start(kBytesToTellBy, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool is_named(const std::string& path, std::string_view extension) {
  return lower_case(path).ends_with(extension) ||
         lower_case(resolve_links(path)).ends_with(extension);
}

/// A script may have any name, as do the settings that it includes and the lines that it plays.
bool starts_as_script(std::string_view text) {
  constexpr auto kFirstWords = std::to_array<std::string_view>(
      {"test", "game", "bindings", "set", "seed", "declare", "rates", "phases", "sampler", "run",
       "restore", "allow", "xfail", "include", "at"});
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (!text.empty()) {
    const std::string line(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    std::string first;
    std::string second;
    std::istringstream(line) >> first >> second;
    if (first.empty() || first.starts_with('#')) continue;
    return !second.empty() && std::ranges::count(kFirstWords, lower_case(first)) != 0;
  }
  return false;
}

/// What the file is, if that is something that this role spares; else null.
const char* spared_kind(const std::string& path, FileRole role) {
  const std::string start = start_of(path);
  if (starts_as_take(start) || (!start.empty() && is_named(path, ".take"))) return "a take";
  if (role != FileRole::report && role != FileRole::exported) return nullptr;
  if (is_named(path, ".retap") || starts_as_script(start)) return "a script";
  return start.starts_with("\177ELF") ? "a program" : nullptr;
}

void check_use(const std::string& path, bool force) {
  const FileUse use = use_of(path);
  if (use == FileUse::output) {
    throw Error({path},
                "two of this command's outputs would be this one file; choose another name");
  }
  if (use == FileUse::none || (use == FileUse::converted_input && force)) return;
  throw Error({path}, fmt::format("this command reads this file; choose another name{}",
                                  use == FileUse::input ? "" : ", or replace it with --force"));
}

}  // namespace

void check_output(const std::string& path, FileRole role, bool force) {
  if (path.empty()) throw Error("the name of the file to write is empty");
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (is_directory(status)) throw Error({path}, "this is a folder, not a file");
  if (is_character_file(status) || descriptor_named_by(path)) return;  // nothing is replaced
  if (role == FileRole::report && is_named(path, ".retap")) {
    throw Error({path}, "this is a script's name; give the report a file of its own");
  }
  if (role != FileRole::snapshot) check_use(path, force);
  if (!is_regular_file(status)) return;

  if (is_read_only(path)) throw Error({path}, "the file is read-only, so it is not replaced");
  if (is_standard_output(path) || is_standard_error(path)) {
    throw Error({path}, "what this command prints goes to this file too; choose another name");
  }
  const bool can_force = role == FileRole::take || role == FileRole::exported;
  if (can_force && force) return;
  if (const char* kind = spared_kind(path, role)) {
    throw Error({path}, fmt::format("this is {}; choose another name{}", kind,
                                    can_force ? ", or replace it with --force" : ""));
  }
  if (role == FileRole::take || (role == FileRole::script && !force)) {
    throw Error({path}, "the file exists; choose another name, or replace it with --force");
  }
}

}  // namespace retap
