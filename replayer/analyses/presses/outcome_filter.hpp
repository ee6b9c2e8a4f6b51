#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "analyses/presses/press_judge.hpp"

namespace retap::inline analyses {

/// Which events and values show what a game made of its input.
class OutcomeFilter {
 public:
  /// `question` must outlive this.
  OutcomeFilter(const PressQuestion& question, std::shared_ptr<const Bindings> bindings)
      : ignored_(question.ignored),
        has_game_(question.replay.spec.game.exists()),
        bindings_(std::move(bindings)) {}

  [[nodiscard]] bool counts(const TraceEvent& event) const;
  [[nodiscard]] bool counts(const std::string& value) const;

  /// The first outcome that only one of the frames has, or that they have differently.
  [[nodiscard]] std::optional<PressFinding> difference(const TraceFrame& with,
                                                       const TraceFrame& without) const;

 private:
  const std::set<std::string, std::less<>>& ignored_;
  bool has_game_;
  std::shared_ptr<const Bindings> bindings_;
};

}  // namespace retap::inline analyses
