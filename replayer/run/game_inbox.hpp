#pragma once

#include <span>
#include <vector>

#include "retap/session.hpp"
#include "run/action_values.hpp"

namespace retap {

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

}  // namespace retap
