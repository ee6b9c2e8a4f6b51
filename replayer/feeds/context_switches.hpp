#pragma once

#include <string>
#include <vector>

#include "model/cut_state.hpp"
#include "retap/input.hpp"

namespace retap::inline feeds {

bool actions_switch_contexts(const Bindings& bindings);

/// Plays the part of a take before a cut through a core of its own. Each change of context that an
/// action makes there, by `on`, goes into the cut's state as the commands that do the same.
class ContextSwitches final : private EventSink {
 public:
  /// `cut` must outlive this.
  ContextSwitches(const Bindings& bindings, CutState& cut);

  /// Before the cut's state is given the same sample or command.
  void run_until(Micros time);

  // After it is.
  void add(Sample sample);
  void add(Micros time, const Command& command);

 private:
  void on_event(const InputEvent& /*event*/) override { has_events_ = true; }
  void note_switches();

  Input core_;
  CutState* cut_;
  std::vector<std::vector<std::string>> stacks_;  ///< by player, as the commands so far leave them
  bool has_events_ = false;
};

}  // namespace retap::inline feeds
