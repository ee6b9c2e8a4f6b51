// Why a press did nothing.

#include "player/player.hpp"

namespace retap {

void Player::explain(const Press& press, const Service& service, const Turn& turn) const {
  if (service.fired) return;
  const auto request = [&](RouteId id) { return Request{id, press.event, press.control}; };
  if (service.refused != kNoId) return actions_.refuse(request(service.refused), scene(turn));
  if (service.pending) return;
  const auto unbound = [&] {
    turn.moment.drop(DropReason::unbound, ActionId::none, press.event, press.control);
  };
  if (press.button == kNoId) return unbound();

  // The plain binding that the press came closest to; or else any binding of the button.
  struct Closest {
    Access access = Access::absent;
    RouteId route = kNoId;
  };
  Closest plain;
  Closest any;
  reach_.search(*layout_, routes_of(press.button), [&](RouteId id) {
    const Access access = reach_.access(*layout_, id, layout_->buttons[press.button].control);
    if (access > any.access) any = {access, id};
    if (access > plain.access && is_single(route(id).form)) plain = {access, id};
  });
  bool has_another_use = false;
  layout_->for_each_use(press.control, [&](const Use& use) {
    const ControlRef& control = route(use.route).members[use.member].control;
    has_another_use =
        has_another_use || reach_.access(*layout_, use.route, control) == Access::live;
  });

  if (plain.access == Access::disabled) {
    return actions_.drop(DropReason::disabled, request(plain.route), scene(turn));
  }
  // A stick passes through sectors all the time, so only one that is a plain binding is missed.
  const Closest& closest = plain.route != kNoId || press.control.sector ? plain : any;
  if (has_another_use || (closest.route == kNoId && press.control.sector)) return;
  if (closest.route == kNoId) return unbound();
  actions_.drop(closest.access == Access::disabled ? DropReason::disabled : DropReason::shadowed,
                request(closest.route), scene(turn));
}

}  // namespace retap
