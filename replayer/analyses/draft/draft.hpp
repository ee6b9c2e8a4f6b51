#pragma once

#include <string>
#include <vector>

#include "base/progress.hpp"
#include "feeds/take_feed.hpp"
#include "suite/test_player.hpp"

namespace retap::inline analyses {

/// The part of a take that a draft is about.
struct Excerpt {
  Micros around{};
  Micros before{3'000'000};
  Micros after{2'000'000};
};

struct DraftRequest {
  PlayStep take;
  TestSettings settings;
  GameOptions game{};
  std::optional<Excerpt> excerpt{};  ///< else the whole take
};

/// An expectation that some runs meet and others do not: a bug, perhaps.
struct Unsettled {
  Expectation expectation;
  std::vector<std::size_t> fails_at;  ///< runs of the test
};

struct Draft {
  ScriptTest test;  ///< it has been run, and passed; or failed, if it is `xfail` or has `fails_at`
  std::vector<Unsettled> unsettled{};
  std::vector<std::string> paces{};  ///< where the game ran at a rate of its own
  std::vector<std::size_t> fails_at{};
};

/// Throws `Error`, also if nothing happens that a test of the game could expect, and `RunFailure`.
Draft draft_test(DraftRequest request, const ReportProgress& progress);

/// A test that fails for what goes wrong nearest to the excerpt's moment, and requires the
/// situation in which it does. Throws `Error`, also if nothing goes wrong there, and `RunFailure`.
Draft draft_failing_test(const DraftRequest& request, const Replay& replay,
                         const ReportProgress& progress);

/// A time, the note of one of the take's bookmarks, or `bookmark` for its last. Throws `Error`.
Micros find_moment(const PlayStep& take, const std::string& text);

/// A script to save in `folder`, with what is unsettled as comments.
std::string format_draft(const Draft& draft, const std::string& folder);
std::string format_draft_json(const Draft& draft, const std::string& folder);

}  // namespace retap::inline analyses
