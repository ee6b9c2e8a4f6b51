#include "retap/session.hpp"

namespace retap {

EventId FrameInput::started(std::string_view action, int player) const {
  for (const ActionEvent& event : actions) {
    if (event.kind == EventKind::start && event.player == player && event.action == action) {
      return event.id;
    }
  }
  return EventId::none;
}

bool FrameInput::down(std::string_view action, int player) const {
  return value(action, player) != 0;
}

double FrameInput::value(std::string_view name, int player) const {
  for (const ActionValue& entry : values) {
    if (entry.player == player && entry.name == name) return entry.value;
  }
  return 0;
}

}  // namespace retap
