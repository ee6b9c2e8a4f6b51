#include "actions/composite.hpp"

#include <optional>

namespace retap {
namespace {

/// When each of an axis's two buttons was pressed, if it is down.
struct Sides {
  std::optional<Serial> negative;
  std::optional<Serial> positive;

  [[nodiscard]] int direction(Opposite opposite) const {
    if (!negative || !positive) return (positive ? 1 : 0) - (negative ? 1 : 0);
    switch (opposite) {
      case Opposite::last:
        return positive >= negative ? 1 : -1;
      case Opposite::first:
        return positive < negative ? 1 : -1;
      case Opposite::positive:
        return 1;
      case Opposite::negative:
        return -1;
      case Opposite::neutral:
        break;
    }
    return 0;
  }
};

}  // namespace

Reading read_composite(RouteId route, const GestureView& view) {
  std::array<Sides, 2> axes;
  const std::vector<Member>& members = view.layout.routes[route].members;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const ButtonState& button = view.buttons[members[i].button];
    const bool hidden = view.reach.live(route) && !view.reach.member_live(route, i);
    if (button.holders == 0 || hidden) continue;
    Sides& sides = axes[members[i].axis];
    (members[i].sign < 0 ? sides.negative : sides.positive) = button.press.serial;
  }

  const auto* composite = std::get_if<Composite>(&view.layout.bindings.bindings[route].source);
  const Opposite opposite = composite != nullptr ? composite->opposite : Opposite::neutral;
  const int x = axes[0].direction(opposite);
  const int y = axes[1].direction(opposite);
  constexpr std::int64_t kDiagonal = 707'106;
  const std::int64_t reach = x != 0 && y != 0 ? kDiagonal : Fixed::kOne;
  return {Fixed{x * reach}, Fixed{y * reach}};
}

}  // namespace retap
