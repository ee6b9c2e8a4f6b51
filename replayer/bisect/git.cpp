#include "bisect/git.hpp"

#include <fmt/core.h>

#include "base/process/process.hpp"
#include "retap/error.hpp"

namespace retap {
namespace {

namespace fs = std::filesystem;

constexpr int kCommandNotFound = 127;

struct GitResult {
  Words lines{};
  std::string complaint{};
};

GitResult run_git(const fs::path& folder, Words words, const Words& arguments) {
  // A commit's LFS files are needed as they are, whatever the user does in their own checkout.
  words.insert(words.end(), {"GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0", "git", "-c",
                             "core.hooksPath=/dev/null", "-c", "color.ui=never"});
  words.insert(words.end(), arguments.begin(), arguments.end());
  GitResult result;
  const ToolResult tool = run_tool(words, folder, [&](std::string_view line) {
    if (!line.starts_with("warning: ") && !line.starts_with("hint: "))
      result.lines.emplace_back(line);
  });
  if (tool.end.code == kCommandNotFound) throw Error("bisect needs git, which is not installed");
  if (!tool.end.is_clean()) result = {.complaint = describe_end(tool.end) + tool.ending};
  return result;
}

}  // namespace

Words git(const fs::path& folder, const Words& arguments) {
  GitResult result = run_git(folder, {"env"}, arguments);
  if (!result.complaint.empty())
    throw Error(fmt::format("git {} {}", arguments[0], result.complaint));
  return std::move(result.lines);
}

std::string try_git(const fs::path& folder, const Words& arguments) {
  return run_git(folder, {"env"}, arguments).complaint;
}

Words ask_git(const fs::path& folder, const Words& arguments) {
  return run_git(folder, {"env", "GIT_ALLOW_PROTOCOL=none"}, arguments).lines;
}

std::optional<fs::path> checkout_of(fs::path path) {
  std::error_code missing;
  for (path = fs::absolute(path); !fs::is_directory(path, missing);) path = path.parent_path();
  const Words top = ask_git(path, {"rev-parse", "--show-toplevel"});
  return top.empty() ? std::nullopt : std::optional(fs::canonical(top.back()));
}

std::optional<std::string> find_commit(const fs::path& checkout, const std::string& revision) {
  const Words object =
      ask_git(checkout, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision});
  if (object.empty() || object.back().starts_with('^')) return std::nullopt;
  const Words commit =
      ask_git(checkout, {"rev-parse", "--verify", "--quiet", object.back() + "^{commit}"});
  return commit.empty() ? std::nullopt : std::optional(commit.back());
}

ToolResult run_tool(const Words& words, const std::string& folder,
                    const std::function<void(std::string_view)>& on_line) {
  Launch launch{{"env"}, folder};
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_PREFIX"}) {
    launch.words.insert(launch.words.end(), {"-u", name});
  }
  launch.words.insert(launch.words.end(), words.begin(), words.end());
  return run_to_end(std::move(launch), on_line);
}

}  // namespace retap
