#pragma once

#include <string>
#include <vector>

#include "retap/input.hpp"
#include "retap/session.hpp"

namespace retap {

/// Reads every action's value out of the core. Relative axes are counted from the last `cut`, so
/// the game and the trace each keep one of these and cut it at their own times.
class ActionValues {
 public:
  explicit ActionValues(const Bindings& bindings);

  /// Appends the axes of each player.
  void read_axes(const Input& core, std::vector<ActionValue>& values);
  void read_held_buttons(const Input& core, std::vector<ActionValue>& values) const;

  /// Counts the movement that `read_axes` last saw as delivered.
  void cut() { delivered_ = seen_; }

 private:
  struct NamedAction {
    ActionId id;
    std::vector<std::string> names;  ///< one for each part
  };

  std::vector<NamedAction> axes_;
  std::vector<NamedAction> buttons_;
  std::vector<Axes> seen_;  ///< totals, by player and then by axis action
  std::vector<Axes> delivered_;
};

}  // namespace retap
