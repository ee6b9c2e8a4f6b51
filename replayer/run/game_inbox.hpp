#pragma once

#include <span>
#include <string>
#include <vector>

#include "retap/input.hpp"
#include "retap/session.hpp"

namespace retap::inline run {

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

/// Input that has been through the core and that the game has not pulled yet. A game in fixed steps
/// leaves some here from one frame to the next.
class GameInbox {
 public:
  explicit GameInbox(const Bindings& bindings) : bindings_(&bindings), values_(bindings) {}

  void add(std::span<const Sample> samples);
  void add(const InputEvent& event);

  const FrameInput& take_until(Micros time, const Input& core);

  [[nodiscard]] bool holds_actions() const { return !actions_.empty(); }

  /// Leaves only the samples, which a game with its own input code needs to know what is held.
  void forget_actions(const Input& core);

 private:
  void link_to_sample(const InputEvent& event);

  const Bindings* bindings_;
  ActionValues values_;
  std::vector<Sample> samples_;
  std::vector<EventId> sample_events_;
  std::size_t linked_ = 0;  ///< the samples before this have had their events
  std::vector<ActionEvent> actions_;
  FrameInput taken_;
};

}  // namespace retap::inline run
