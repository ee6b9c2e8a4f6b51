#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyses/bisect/bisect.hpp"
#include "analyses/bisect/relocation.hpp"
#include "analyses/bisect/work_tree.hpp"

namespace retap::inline analyses {

/// Checks commits out, builds them, and runs today's tests with their game and bindings.
class CommitTester {
 public:
  /// `options` and `tree` must outlive this.
  CommitTester(const std::vector<ScriptTest>& tests, const BisectOptions& options, WorkTree& tree,
               Relocation relocation);

  /// The first commit must be the bad end, whose failures are then followed.
  Marking mark(const std::string& hash);

 private:
  std::optional<Marking> build();

  const BisectOptions& options_;
  WorkTree& tree_;
  Relocation relocation_;
  GameOptions game_;
  std::vector<std::filesystem::path> working_folders_;  ///< the user's, in which a game runs
  /// The commit's build of this very program, whose games are C++ classes.
  std::optional<std::filesystem::path> program_;
  /// Games and bindings that lie outside the checkout, and whether a build has written them.
  std::map<std::filesystem::path, bool> outside_files_;
  Marker marker_;
  bool follows_ = false;
};

}  // namespace retap::inline analyses
