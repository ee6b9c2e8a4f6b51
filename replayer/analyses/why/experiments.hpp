#pragma once

#include <optional>

#include "analyses/outcomes/stored_run.hpp"
#include "analyses/why/why.hpp"
#include "suite/screen_changes.hpp"

namespace retap::inline analyses {

/// The run that a question is about, and its branches with other input. Of each it keeps the events
/// that could bear on the question.
class Experiments {
 public:
  /// Plays the run, and shows it to `observer`. Throws as `run_game` does.
  Experiments(const Question& question, const FrameObserver& observer);

  [[nodiscard]] const Outcomes& run() const { return run_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return trunk_.notes(); }

  /// For an input that the player did not give, and that differs from `since` on. If the game
  /// breaks, nothing came of it. `screen:change` is looked for only where `pictured` says, unless
  /// that is empty.
  Outcomes try_input(ChangeFeed change, Micros since, const PressChoice& pictured = {});

 private:
  /// The run's outcomes before a time, which all branches from there share.
  struct Past {
    Micros until{};
    CauseIndex all;
    Outcomes kept;
  };

  [[nodiscard]] Micros start_of_branches(Micros wanted) const;
  [[nodiscard]] PressChoice near_presses() const;
  [[nodiscard]] bool asks_for_pictures() const;
  void add(const TraceFrame& frame, Past& past) const;
  [[nodiscard]] Past past_until(Micros time) const;

  Question question_;
  StoredRun stored_;
  Trunk trunk_;
  std::optional<ScreenChanges> changes_;
  Outcomes run_;
  std::optional<Past> past_;
};

}  // namespace retap::inline analyses
