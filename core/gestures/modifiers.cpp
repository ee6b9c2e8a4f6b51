#include "gestures/modifiers.hpp"

#include <algorithm>

namespace retap {
namespace {

/// Whether `more` has all the modifiers of `fewer`, and another.
bool has_more_modifiers(const Route& more, const Route& fewer, const Layout& layout) {
  const auto control_of = [&](ButtonId button) { return layout.buttons[button].control; };
  return more.modifiers.size() > fewer.modifiers.size() &&
         std::ranges::all_of(fewer.modifiers, [&](ButtonId button) {
           return std::ranges::count(more.modifiers, control_of(button), control_of) != 0;
         });
}

bool ranks_above(RouteId rival, RouteId route, const GestureView& view) {
  const Layout& layout = view.layout;
  const int lead = view.contexts.height(layout.routes[rival].context) -
                   view.contexts.height(layout.routes[route].context);
  if (lead != 0) return lead > 0 && layout.bindings.bindings[rival].consume;
  return has_more_modifiers(layout.routes[rival], layout.routes[route], layout);
}

}  // namespace

bool has_modifiers_down(RouteId route, PressSerial press, const GestureView& view) {
  const Route& own = view.layout.routes[route];
  return std::ranges::all_of(own.modifiers, [&](ButtonId button) {
    const ButtonState& state = view.buttons[button];
    return state.holders != 0 && (is_axis(own.form) || state.press.serial < press);
  });
}

bool is_outranked(RouteId route, const ControlRef& control, PressSerial press,
                  const GestureView& view) {
  const Layout& layout = view.layout;
  const bool is_analog = layout.routes[route].form == Form::analog_axis;
  return std::ranges::any_of(layout.modified, [&](RouteId rival) {
    const Route& other = layout.routes[rival];
    const auto takes_control = [&](const Member& member) {
      if (!layout.overlap(member.control, control)) return false;
      if (is_axis(other.form))
        return view.contexts.member_live(rival, &member - other.members.data());
      // A shortcut on a stick's direction leaves the stick free to steer.
      if (is_analog) return is_notch(member.control) && view.contexts.live(rival);
      return view.contexts.accepts(rival, press);
    };
    return rival != route && has_modifiers_down(rival, press, view) &&
           ranks_above(rival, route, view) && std::ranges::any_of(other.members, takes_control);
  });
}

}  // namespace retap
