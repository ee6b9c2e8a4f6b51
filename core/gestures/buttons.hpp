#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "contexts/contexts.hpp"
#include "layout/layout.hpp"

namespace retap {

/// A button going down.
struct Press {
  ButtonId button = kNoId;  ///< none for a control that no binding names
  ControlRef control;       ///< with the number of the device that was used
  EventId event = EventId::none;
  Micros time{};
  PressSerial serial = 0;
  bool completed_sequence = false;
  bool consumed = false;  ///< an exclusive sequence keeps it from every other binding
};

struct ButtonState {
  DeviceSet holders = 0;
  Press press;            ///< the one that put it down
  bool withheld = false;  ///< its singles wait for its release
};

/// One player's buttons, by id.
using Buttons = std::vector<ButtonState>;

inline bool all_down(const Buttons& buttons, std::span<const ButtonId> ids) {
  return std::ranges::all_of(ids, [&](ButtonId id) { return buttons[id].holders != 0; });
}

inline bool among(std::span<const ButtonId> ids, ButtonId id) {
  return std::ranges::find(ids, id) != ids.end();
}

/// Which way an axis goes while both of its buttons are down: -1, 0 or 1. `last` is the way of the
/// one that was pressed last.
constexpr int resolve_opposite(Opposite opposite, int last) {
  switch (opposite) {
    case Opposite::last:
      return last;
    case Opposite::first:
      return -last;
    case Opposite::positive:
      return 1;
    case Opposite::negative:
      return -1;
    case Opposite::neutral:
      break;
  }
  return 0;
}

/// The player's state that a gesture may read.
struct GestureView {
  const Layout& layout;
  const Contexts& contexts;
  const Buttons& buttons;
  Micros now;
};

}  // namespace retap
