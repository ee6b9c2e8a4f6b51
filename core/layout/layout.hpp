#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "retap/bindings.hpp"
#include "retap/event.hpp"
#include "support/control_sets.hpp"

namespace retap {

using RouteId = int;  ///< an index into `Bindings::bindings`
using ButtonId = int;
using ContextId = int;
using TagId = int;
inline constexpr int kNoId = -1;

constexpr std::size_t index_of(ActionId action) { return static_cast<std::size_t>(action); }

/// Something that is down or up. An analog control is one button for each pair of thresholds, and
/// any other is one for each `debounce`.
struct Button {
  ControlRef control;
  Fixed press{};
  Fixed release{};
  RouteId filtered_by = kNoId;  ///< the binding whose filters come before the thresholds
  bool either_way = false;      ///< a stick's axis counts in both directions
  Micros debounce{};
  /// False where it only gives `input:` events, as for a stick that is read as an axis.
  bool is_press = false;
  DeviceSet devices = 0;
  std::vector<RouteId> routes{};
  std::vector<RouteId> modifies{};  ///< the bindings that have it as a modifier
};

/// Four buttons, and the directions that are read from them.
struct Dpad {
  ControlRef control;  ///< with no sector
  Opposite opposite_x = Opposite::neutral;
  Opposite opposite_y = Opposite::neutral;
  std::vector<ButtonId> buttons{};
};

/// An analog control, and the buttons that are read from it.
struct Watch {
  ControlRef control;
  AxisSet axes = 0;
  std::vector<ButtonId> buttons{};
};

enum class Form : std::uint8_t {
  direct,
  hold,
  tap,
  taps,
  rotation,
  chord,
  sequence,
  analog_axis,
  button_axis
};

/// Whether the form belongs to one button, and so waits for the chords that the button is in.
constexpr bool is_single(Form form) { return form <= Form::taps; }
constexpr bool is_axis(Form form) { return form >= Form::analog_axis; }

/// One control of a binding. Of an analog axis, one of its parts.
struct Member {
  ControlRef control;
  ButtonId button = kNoId;
  int axis = 0;  ///< `button_axis` only: the axis that it pushes, and which way
  int sign = 1;
};

/// A binding with its names resolved.
struct Route {
  Form form = Form::direct;
  ContextId context = 0;
  std::vector<ActionId> actions{};
  std::vector<Member> members{};
  /// A sequence's steps. Any other button binding is one step.
  std::vector<std::vector<ButtonId>> steps{};
  std::vector<ButtonId> modifiers{};

  /// The buttons that keep its action down.
  [[nodiscard]] const std::vector<ButtonId>& holders() const { return steps.back(); }
};

/// A member, as found from one of its control's parts.
struct Use {
  RouteId route = 0;
  int member = 0;
};

struct ActionRules {
  std::vector<TagId> required{};
  std::vector<TagId> blocked_by{};
  std::vector<ActionId> interrupts{};
  bool switches_context = false;
  std::vector<RouteId> routes{};  ///< the bindings that lead to it
};

struct TagWindow {
  ActionId action = ActionId::none;
  TagId tag = 0;
  Micros from{};
  Micros to{};
};

struct ContextSwitch {
  ActionId action = ActionId::none;
  ContextId from = 0;
  ContextId to = 0;
};

using NameTable = std::map<std::string, int, std::less<>>;

/// `kNoId` for a name that is not there.
int find_name(const NameTable& table, std::string_view name);

/// Valid bindings, compiled for the engine: names become indexes, and lookups become tables.
///
///   control ─▶ `Button` ─▶ `Route` ─▶ action      An analog control gets to its buttons through a
///                                                 `Watch`. A route lists its controls as
///                                                 `Member`s.
///
/// It never changes, so players and copies share it. A rebinding makes a new one.
struct Layout {
  /// After a rebinding, `earlier` gives the buttons that must keep their ids.
  explicit Layout(Bindings valid, const Layout* earlier = nullptr);

  template <typename Kind>
  [[nodiscard]] const Kind& source(RouteId route) const {
    return std::get<Kind>(bindings.bindings[route].source);
  }

  /// The devices that a binding's control stands for.
  [[nodiscard]] DeviceSet devices_for(DeviceId named) const;
  /// Whether both can be the same physical button or axis.
  [[nodiscard]] bool overlap(const ControlRef& a, const ControlRef& b) const;
  /// Whether two bindings have the same controls, in the same steps, and the same modifiers.
  [[nodiscard]] bool same_controls(RouteId a, RouteId b) const;

  /// Calls `visit(Use)` for each member of any binding that overlaps `control`.
  template <typename Visit>
  void for_each_use(const ControlRef& control, Visit visit) const {
    for (std::size_t part = 0; part < control.count; ++part) {
      const auto found = uses.find(control.parts[part]);
      if (found == uses.end()) continue;
      for (const Use& use : found->second) {
        if (overlap(routes[use.route].members[use.member].control, control)) visit(use);
      }
    }
  }

  Bindings bindings;
  NameTable action_ids;
  NameTable context_ids;
  NameTable tag_ids;
  std::vector<ActionRules> rules;  ///< by action
  std::vector<TagWindow> windows;
  std::vector<ContextSwitch> switches;

  /// Joys that a binding names by number. With `joy1` they are parts of one rig.
  DeviceSet numbered_joys = 0;
  std::vector<Route> routes;
  std::vector<Button> buttons;
  std::vector<ControlRef> controls;               ///< those of all members and modifiers, once
  std::map<ControlKey, std::size_t> control_ids;  ///< indices into `controls`
  std::map<Control, std::vector<Use>> uses;
  std::map<Control, std::vector<ButtonId>> digital_buttons;
  std::vector<Watch> watches;
  std::array<std::vector<int>, kDeviceKinds> watches_by_kind;
  std::vector<Dpad> dpads;
  std::vector<ButtonId> notches;
  std::vector<ButtonId> debounced;

  std::vector<RouteId> holds;
  std::vector<RouteId> rapid_taps;
  std::vector<RouteId> rotations;
  std::vector<RouteId> sequences;
  std::vector<RouteId> repeating;
  std::vector<RouteId> modified;  ///< the bindings that have modifiers
};

/// Every control that a source names, in the order written.
std::vector<ControlRef*> controls_of(Source& source);
/// Those of its source, and then its modifiers.
std::vector<ControlRef*> controls_of(Binding& binding);

/// A composite's sides as a d-pad, with no sector. Empty unless they are four buttons of one
/// device.
std::optional<ControlRef> dpad_of(const Composite& composite);

/// Whether a notch of the wheel ends the source's action as soon as it starts.
bool ends_in_notch(const Source& source);

}  // namespace retap
