#include "layout/layout.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

namespace retap {
namespace {

constexpr Fixed kDefaultPress{Fixed::kOne / 2};

constexpr Fixed default_release(Fixed press) { return {press.millionths - press.millionths / 4}; }

void list_controls(std::vector<ControlRef*>& list, Chord& chord) {
  for (ControlRef& control : chord.controls) list.push_back(&control);
}

void list_controls(std::vector<ControlRef*>& list, Sequence& sequence) {
  for (SequenceStep& step : sequence.steps) {
    for (ControlRef& control : step.controls) list.push_back(&control);
  }
}

void list_controls(std::vector<ControlRef*>& list, Composite& composite) {
  for (auto* side : {&composite.left, &composite.right, &composite.up, &composite.down}) {
    if (*side) list.push_back(&**side);
  }
}

template <typename Single>
void list_controls(std::vector<ControlRef*>& list, Single& single) {
  list.push_back(&single.control);
}

int declare_name(NameTable& table, const std::string& name) {
  return table.try_emplace(name, static_cast<int>(table.size())).first->second;
}

ActionId action_id(const Layout& layout, const std::string& name) {
  return ActionId{find_name(layout.action_ids, name)};
}

void resolve_rules(Layout& layout) {
  for (const Action& action : layout.bindings.actions) declare_name(layout.action_ids, action.name);
  for (const Action& action : layout.bindings.actions) {
    ActionRules& rules = layout.rules.emplace_back();
    for (const std::string& tag : action.required) {
      rules.required.push_back(declare_name(layout.tag_ids, tag));
    }
    for (const std::string& tag : action.blocked_by) {
      rules.blocked_by.push_back(declare_name(layout.tag_ids, tag));
    }
    for (const std::string& other : action.interrupts) {
      if (other != action.name) rules.interrupts.push_back(action_id(layout, other));
    }
    for (const Window& window : action.windows) {
      layout.windows.push_back({action_id(layout, action.name),
                                declare_name(layout.tag_ids, window.tag), window.from,
                                window.to ? *window.to : *action.lasts});
    }
  }
}

void resolve_contexts(Layout& layout) {
  const std::vector<Context>& contexts = layout.bindings.contexts;
  for (const Context& context : contexts) declare_name(layout.context_ids, context.name);
  for (const Context& context : contexts) {
    for (const auto& [action, next] : context.on) {
      const ActionId id = action_id(layout, action);
      layout.switches.push_back(
          {id, find_name(layout.context_ids, context.name), find_name(layout.context_ids, next)});
      layout.rules[index_of(id)].switches_context = true;
    }
  }
}

/// A chord or a sequence takes presses from its controls' other bindings, so they must all read the
/// same button. This gives each such control the longest `debounce` of any of its bindings.
std::map<ControlKey, Micros> find_shared_debounces(Bindings& bindings) {
  std::map<ControlKey, Micros> shared;
  for (Binding& binding : bindings.bindings) {
    if (!std::holds_alternative<Chord>(binding.source) &&
        !std::holds_alternative<Sequence>(binding.source)) {
      continue;
    }
    for (const ControlRef* control : controls_of(binding.source)) shared[key_of(*control)] = {};
  }
  for (Binding& binding : bindings.bindings) {
    for (const ControlRef* control : controls_of(binding)) {
      const auto found = shared.find(key_of(*control));
      if (found != shared.end()) found->second = std::max(found->second, binding.debounce);
    }
  }
  return shared;
}

/// Adds buttons to a layout, each of them once.
class ButtonTable {
 public:
  explicit ButtonTable(Layout& layout)
      : layout_(layout), shared_debounces_(find_shared_debounces(layout.bindings)) {
    for (ButtonId id = 0; id < std::ssize(layout.buttons); ++id) {
      ids_.emplace(identity(layout.buttons[id]), id);
    }
  }

  ButtonId declare(const Button& wanted) {
    const auto [entry, is_new] =
        ids_.try_emplace(identity(wanted), static_cast<ButtonId>(layout_.buttons.size()));
    Button& button = is_new ? layout_.buttons.emplace_back(wanted) : layout_.buttons[entry->second];
    button.is_press = button.is_press || wanted.is_press;
    button.devices = layout_.devices_for(wanted.control.device);
    return entry->second;
  }

  [[nodiscard]] Micros debounce_of(const ControlRef& control, const Binding& binding) const {
    const auto shared = shared_debounces_.find(key_of(control));
    return shared == shared_debounces_.end() ? binding.debounce : shared->second;
  }

 private:
  using Identity = std::tuple<ControlKey, Fixed, Fixed, RouteId, bool, Micros>;

  static Identity identity(const Button& button) {
    return {key_of(button.control), button.press,      button.release,
            button.filtered_by,     button.either_way, button.debounce};
  }

  Layout& layout_;
  std::map<ControlKey, Micros> shared_debounces_;
  std::map<Identity, ButtonId> ids_;
};

/// Adds the route of one binding to a layout.
class RouteBuilder {
 public:
  RouteBuilder(Layout& layout, ButtonTable& buttons, const Binding& binding)
      : layout_(layout),
        buttons_(buttons),
        binding_(binding),
        id_(static_cast<RouteId>(layout.routes.size())),
        route_(layout.routes.emplace_back()) {
    route_.context = find_name(layout.context_ids, binding.context);
    for (const std::string& name : binding.actions) {
      route_.actions.push_back(action_id(layout, name));
      layout.rules[index_of(route_.actions.back())].routes.push_back(id_);
    }
    if (binding.repeat) layout.repeating.push_back(id_);
    if (!binding.modifiers.empty()) layout.modified.push_back(id_);
    for (const ControlRef& control : binding.modifiers) add_modifier(control);
  }

  void operator()(const Direct& direct) {
    const ControlRef& control = direct.control;
    if (action_type() == ActionType::button) return single(Form::direct, control);
    if (control.sector || is_digital(control)) return single(Form::button_axis, control);
    route_.form = Form::analog_axis;
    for (std::size_t i = 0; i < control.count; ++i) {
      add_member({.control = {control.device, {control.parts[i]}, 1}});
    }
  }

  void operator()(const Hold& hold) { single(Form::hold, hold.control, &layout_.holds); }
  void operator()(const Tap& tap) { single(Form::tap, tap.control); }
  void operator()(const Taps& taps) { single(Form::taps, taps.control, &layout_.rapid_taps); }
  void operator()(const Rotation& turn) {
    single(Form::rotation, turn.control, &layout_.rotations);
  }

  void operator()(const Chord& chord) {
    route_.form = Form::chord;
    add_step(chord.controls);
  }

  void operator()(const Sequence& sequence) {
    route_.form = Form::sequence;
    layout_.sequences.push_back(id_);
    for (const SequenceStep& step : sequence.steps) add_step(step.controls);
  }

  void operator()(const Composite& composite) {
    route_.form = Form::button_axis;
    const int upright = action_type() == ActionType::axis ? 0 : 1;
    const auto side = [&](const std::optional<ControlRef>& control, int axis, int sign) {
      if (control) add_member({*control, button_for(*control), axis, sign});
    };
    side(composite.left, 0, -1);
    side(composite.right, 0, 1);
    side(composite.down, upright, -1);
    side(composite.up, upright, 1);
  }

 private:
  [[nodiscard]] ActionType action_type() const {
    return layout_.bindings.actions[index_of(route_.actions.front())].type;
  }

  void single(Form form, const ControlRef& control, std::vector<RouteId>* index = nullptr) {
    route_.form = form;
    if (index != nullptr) index->push_back(id_);
    add_step({control});
  }

  void add_step(const std::vector<ControlRef>& controls) {
    std::vector<ButtonId>& step = route_.steps.emplace_back();
    for (const ControlRef& control : controls) {
      step.push_back(button_for(control));
      add_member({control, step.back()});
    }
  }

  void add_member(const Member& member) {
    for (std::size_t part = 0; part < member.control.count; ++part) {
      layout_.uses[member.control.parts[part]].push_back(
          {id_, static_cast<int>(route_.members.size())});
    }
    route_.members.push_back(member);
    add_control(member.control);
  }

  void add_control(const ControlRef& control) {
    if (layout_.control_ids.try_emplace(key_of(control), std::ssize(layout_.controls)).second)
      layout_.controls.push_back(control);
  }

  void add_modifier(const ControlRef& control) {
    Button wanted = unfiltered_button(control);
    // The binding's thresholds are then in the units of its filters, which a modifier lacks.
    if (is_filtered() && !is_switch(control)) {
      wanted.press = kDefaultPress;
      wanted.release = default_release(kDefaultPress);
    }
    route_.modifiers.push_back(buttons_.declare(wanted));
    layout_.buttons[route_.modifiers.back()].modifies.push_back(id_);
    add_control(control);
  }

  [[nodiscard]] bool is_filtered() const { return binding_.raw || !binding_.filters.empty(); }

  [[nodiscard]] Button unfiltered_button(const ControlRef& control) const {
    if (is_switch(control)) {
      return {.control = control,
              .debounce = buttons_.debounce_of(control, binding_),
              .is_press = true};
    }
    return {.control = control,
            .press = binding_.press,
            .release = binding_.release.value_or(default_release(binding_.press)),
            .is_press = true};
  }

  ButtonId button_for(const ControlRef& control) {
    Button wanted = unfiltered_button(control);
    wanted.is_press = route_.form != Form::rotation;
    if (!is_switch(control) && !is_axis(route_.form) && is_filtered()) wanted.filtered_by = id_;
    const ButtonId button = buttons_.declare(wanted);
    std::vector<RouteId>& routes = layout_.buttons[button].routes;
    if (routes.empty() || routes.back() != id_) routes.push_back(id_);
    return button;
  }

  Layout& layout_;
  ButtonTable& buttons_;
  const Binding& binding_;
  RouteId id_;
  Route& route_;
};

/// An axis that no binding reads as a button still shows its presses in the trace.
/// The bindings' own buttons are the first `bound`.
void watch_unless_a_button(Layout& layout, ButtonTable& buttons, std::size_t bound, DeviceKind kind,
                           Control axis) {
  const ControlRef control{{kind, 1}, {axis}, 1};
  const bool watched =
      std::ranges::any_of(std::span(layout.buttons).first(bound), [&](const Button& button) {
        return button.devices != 0 && on_device(button.control, control.device) == control;
      });
  if (watched) return;
  const bool trigger = axis == Control::pad_lefttrigger || axis == Control::pad_righttrigger;
  const ButtonId button = buttons.declare({.control = control,
                                           .press = kDefaultPress,
                                           .release = default_release(kDefaultPress),
                                           .either_way = kind == DeviceKind::pad && !trigger,
                                           .is_press = trigger && !layout.uses.contains(axis)});
  layout.buttons[button].devices = kEveryDevice;
}

void watch_the_rest(Layout& layout, ButtonTable& buttons) {
  const std::size_t bound = layout.buttons.size();
  for (Control axis = Control::pad_leftx; axis <= Control::pad_righttrigger; axis = nth(axis, 1)) {
    watch_unless_a_button(layout, buttons, bound, DeviceKind::pad, axis);
  }
  for (int axis = 0; axis < kJoyAxes; ++axis) {
    watch_unless_a_button(layout, buttons, bound, DeviceKind::joy,
                          nth(Control::first_joy_axis, axis));
  }
}

Dpad& declare_dpad(Layout& layout, ControlRef control) {
  control.sector.reset();
  const auto found = std::ranges::find(layout.dpads, control, &Dpad::control);
  return found != layout.dpads.end() ? *found : layout.dpads.emplace_back(Dpad{control});
}

/// A d-pad's directions follow the first composite of its buttons, so that moves agree with
/// walking.
void find_opposites(Dpad& dpad, const Bindings& bindings) {
  for (const Binding& binding : bindings.bindings) {
    const auto* composite = std::get_if<Composite>(&binding.source);
    if (composite == nullptr || dpad_of(*composite) != dpad.control) continue;
    dpad.opposite_x = composite->opposite;
    dpad.opposite_y = composite->opposite_y.value_or(composite->opposite);
    return;
  }
}

void index_button(Layout& layout, ButtonId id) {
  const ControlRef& named = layout.buttons[id].control;
  if (layout.buttons[id].debounce > Micros{}) layout.debounced.push_back(id);
  if (is_notch(named)) return layout.notches.push_back(id);
  if (is_dpad_sector(named)) return declare_dpad(layout, named).buttons.push_back(id);
  if (is_digital(named)) return layout.digital_buttons[named.parts[0]].push_back(id);
  const ControlRef control = on_device(named, {named.device.kind, 1});
  auto watch = std::ranges::find(layout.watches, control, &Watch::control);
  if (watch == layout.watches.end())
    watch = layout.watches.insert(watch, {control, axes_of(control)});
  watch->buttons.push_back(id);
}

void index_buttons(Layout& layout) {
  for (ButtonId id = 0; id < std::ssize(layout.buttons); ++id) {
    if (layout.buttons[id].devices != 0) index_button(layout, id);
  }
  for (Dpad& dpad : layout.dpads) find_opposites(dpad, layout.bindings);
  for (int id = 0; id < std::ssize(layout.watches); ++id) {
    const Watch& watch = layout.watches[id];
    if (!watch.buttons.empty()) {
      layout.watches_by_kind[index_of(watch.control.device.kind)].push_back(id);
    }
  }
}

DeviceSet find_numbered_joys(Bindings& bindings) {
  DeviceSet joys = 0;
  for (Binding& binding : bindings.bindings) {
    for (const ControlRef* control : controls_of(binding)) {
      const DeviceId device = control->device;
      if (device.kind == DeviceKind::joy && device.number > 1) set_device(joys, device, true);
    }
  }
  return joys;
}

}  // namespace

std::vector<ControlRef*> controls_of(Source& source) {
  std::vector<ControlRef*> list;
  std::visit([&](auto& kind) { list_controls(list, kind); }, source);
  return list;
}

std::vector<ControlRef*> controls_of(Binding& binding) {
  std::vector<ControlRef*> list = controls_of(binding.source);
  for (ControlRef& modifier : binding.modifiers) list.push_back(&modifier);
  return list;
}

std::optional<ControlRef> dpad_of(const Composite& composite) {
  ControlRef dpad;
  for (const auto& side : {composite.up, composite.down, composite.left, composite.right}) {
    if (!side || side->count != 1 || !is_digital(*side) || side->device != composite.up->device)
      return std::nullopt;
    dpad.device = side->device;
    dpad.parts[dpad.count++] = side->parts[0];
  }
  return dpad;
}

bool ends_in_notch(const Source& source) {
  if (const auto* chord = std::get_if<Chord>(&source))
    return std::ranges::any_of(chord->controls, is_notch);
  if (const auto* sequence = std::get_if<Sequence>(&source))
    return std::ranges::any_of(sequence->steps.back().controls, is_notch);
  const auto* direct = std::get_if<Direct>(&source);
  return direct != nullptr && is_notch(direct->control);
}

int find_name(const NameTable& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? kNoId : found->second;
}

Layout::Layout(Bindings valid, const Layout* earlier)
    : bindings(std::move(valid)), numbered_joys(find_numbered_joys(bindings)) {
  resolve_rules(*this);
  resolve_contexts(*this);
  if (earlier != nullptr) {
    for (const Button& old : earlier->buttons) {
      buttons.push_back(
          {old.control, old.press, old.release, old.filtered_by, old.either_way, old.debounce});
    }
    for (const Watch& old : earlier->watches) watches.push_back({old.control, old.axes});
    for (const Dpad& old : earlier->dpads) dpads.push_back({old.control});
  }
  ButtonTable table(*this);
  for (const Binding& binding : bindings.bindings) {
    std::visit(RouteBuilder(*this, table, binding), binding.source);
  }
  watch_the_rest(*this, table);
  index_buttons(*this);
}

DeviceSet Layout::devices_for(DeviceId named) const {
  if (named.number > 1) return device_bit(named);
  return named.kind == DeviceKind::joy ? static_cast<DeviceSet>(~numbered_joys) : kEveryDevice;
}

bool Layout::overlap(const ControlRef& a, const ControlRef& b) const {
  return share_a_part(a, b) && (devices_for(a.device) & devices_for(b.device)) != 0;
}

bool Layout::same_controls(RouteId a, RouteId b) const {
  const auto same_control = [this](ButtonId x, ButtonId y) {
    return buttons[x].control == buttons[y].control;
  };
  const auto same_set = [&](const std::vector<ButtonId>& x, const std::vector<ButtonId>& y) {
    return std::is_permutation(x.begin(), x.end(), y.begin(), y.end(), same_control);
  };
  return std::ranges::equal(routes[a].steps, routes[b].steps, same_set) &&
         same_set(routes[a].modifiers, routes[b].modifiers);
}

}  // namespace retap
