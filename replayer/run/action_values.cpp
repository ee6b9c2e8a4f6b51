#include "run/action_values.hpp"

#include "expect/bindings_in_trace.hpp"
#include "retap/bindings.hpp"

namespace retap {

ActionValues::ActionValues(const Bindings& bindings) {
  for (std::size_t index = 0; index < bindings.actions.size(); ++index) {
    const Action& action = bindings.actions[index];
    const auto id = static_cast<ActionId>(index);
    action.type == ActionType::button ? buttons_.push_back({id, {action.name}})
                                      : axes_.push_back({id, axis_names(action)});
  }
}

void ActionValues::read_axes(const Input& core, std::vector<ActionValue>& values) {
  const int players = core.players();
  seen_.resize(axes_.size() * players);
  delivered_.resize(seen_.size());
  std::size_t slot = 0;
  for (int player = 1; player <= players; ++player) {
    for (const NamedAction& axis : axes_) {
      const bool relative = core.is_relative(axis.id, player);
      if (relative) seen_[slot] = core.total(axis.id, player);
      const Axes position = core.value(axis.id, player);
      for (std::size_t part = 0; part < axis.names.size(); ++part) {
        const Fixed value = relative ? seen_[slot][part] - delivered_[slot][part] : position[part];
        values.push_back({axis.names[part], player, value.to_double()});
      }
      ++slot;
    }
  }
}

void ActionValues::read_held_buttons(const Input& core, std::vector<ActionValue>& values) const {
  for (int player = 1; player <= core.players(); ++player) {
    for (const NamedAction& button : buttons_) {
      if (core.down(button.id, player)) values.push_back({button.names[0], player, 1});
    }
  }
}

}  // namespace retap
