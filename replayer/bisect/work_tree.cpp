#include "bisect/work_tree.hpp"

#include <fmt/core.h>

#include <sstream>

#include "bisect/tool.hpp"
#include "text/words.hpp"

namespace retap {
namespace {

namespace fs = std::filesystem;

constexpr int kCommandNotFound = 127;

ToolResult run_git(const fs::path& folder, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{"git", "-c", "core.hooksPath=/dev/null", "-c", "color.ui=never"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  ToolResult result = run_tool(words, folder);
  if (result.end.code == kCommandNotFound) throw Error("bisect needs git, which is not installed");
  return result;
}

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with("warning: ") && !line.starts_with("hint: ")) lines.push_back(line);
  }
  return lines;
}

std::optional<std::string> ask_git(const fs::path& folder, const std::vector<std::string>& words) {
  const ToolResult result = run_git(folder, words);
  const std::vector<std::string> lines = lines_in(result.output);
  return result.end.is_clean() && !lines.empty() ? std::optional(lines.back()) : std::nullopt;
}

}  // namespace

std::optional<fs::path> checkout_of(fs::path path) {
  std::error_code missing;
  for (path = fs::absolute(path); !fs::is_directory(path, missing);) path = path.parent_path();
  return ask_git(path, {"rev-parse", "--show-toplevel"});
}

std::string resolve_commit(const fs::path& checkout, const std::string& revision) {
  const std::optional<std::string> object =
      ask_git(checkout, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision});
  const std::optional<std::string> commit =
      object ? ask_git(checkout, {"rev-parse", "--verify", "--quiet", *object + "^{commit}"})
             : std::nullopt;
  if (!commit || commit->starts_with('^')) {
    throw Error(fmt::format("{} is no commit of {}", quote(revision), checkout.string()));
  }
  return *commit;
}

WorkTree::WorkTree(const fs::path& checkout) : scratch_(folder_.path()), top_(scratch_ / "tree") {
  fs::create_directory(top_);
  git({"clone", "--quiet", "--shared", "--no-checkout", "--", checkout, "."});
}

std::vector<std::string> WorkTree::git(const std::vector<std::string>& arguments) const {
  const ToolResult result = run_git(top_, arguments);
  if (!result.end.is_clean()) {
    throw Error(fmt::format("git {} {}{}", arguments[0], describe_end(result.end), result.ending));
  }
  return lines_in(result.output);
}

std::string WorkTree::try_git(const std::vector<std::string>& arguments) const {
  const ToolResult result = run_git(top_, arguments);
  return result.end.is_clean() ? "" : describe_end(result.end) + result.ending;
}

}  // namespace retap
