#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "files/temporary_folder.hpp"

namespace retap {

/// The top folder of the checkout that holds this path, which need not exist.
std::optional<std::filesystem::path> checkout_of(std::filesystem::path path);

/// The full hash. Throws `Error`.
std::string resolve_commit(const std::filesystem::path& checkout, const std::string& revision);

/// A temporary clone that borrows a repository's objects. Unlike `git worktree`, it writes nothing
/// into that repository, so there is nothing to mend however this process ends. Throws `Error`.
class WorkTree {
 public:
  explicit WorkTree(const std::filesystem::path& checkout);

  [[nodiscard]] const std::filesystem::path& top() const { return top_; }
  /// For other files that last as long as this.
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

  /// The lines that git prints.
  std::vector<std::string> git(const std::vector<std::string>& arguments) const;
  /// For a command whose failure is an answer. Empty if it succeeded, else what it said.
  [[nodiscard]] std::string try_git(const std::vector<std::string>& arguments) const;

 private:
  TemporaryFolder folder_{"bisect"};
  std::filesystem::path scratch_;
  std::filesystem::path top_;
};

}  // namespace retap
