#pragma once

#include "draft/draft.hpp"
#include "outcomes/stored_run.hpp"

namespace retap {

/// A test with no expectations yet, which gets to the excerpt by the shortest way that gives the
/// events of the whole take there: its inputs alone, a checkpoint, or the take from its start.
ScriptTest recreate_situation(const DraftRequest& request, const ReportProgress& progress);

/// One of the test's cases. Throws `RunFailure` if the game breaks.
StoredRun outcomes_of(const ScriptTest& test, std::size_t run, const GameOptions& game);

}  // namespace retap
