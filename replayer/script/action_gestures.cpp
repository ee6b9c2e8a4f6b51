#include "script/action_gestures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "layout/layout.hpp"
#include "support/control_sets.hpp"
#include "support/names.hpp"

namespace retap::inline script {
namespace {

struct AimedAction {
  const Action* action;
  std::optional<Sector> direction{};
};

AimedAction find_aimed_action(const std::string& name, const Bindings& bindings) {
  const auto find = [&](std::string_view wanted) {
    const auto found = std::ranges::find(bindings.actions, wanted, &Action::name);
    return found == bindings.actions.end() ? nullptr : &*found;
  };
  if (const Action* action = find(name)) return {action};
  const std::size_t split = name.find_last_of(":.");
  const Action* action = split == std::string::npos ? nullptr : find(name.substr(0, split));
  if (action == nullptr) {
    std::vector<std::string> known;
    known.reserve(bindings.actions.size());
    for (const Action& each : bindings.actions) known.push_back(each.name);
    throw Error(fmt::format(
        "nothing is bound to the unknown action {}{}", quote(name),
        known.empty() ? "; the test and its game have no bindings" : did_you_mean(name, known)));
  }
  const std::optional<Sector> direction = parse_sector(lower_case(name.substr(split + 1)));
  if (action->type == ActionType::button)
    throw Error(fmt::format("{} is a button, so it has no direction", quote(action->name)));
  if (!direction) {
    throw Error(fmt::format("{} is no direction; write one such as action:{}:left or :up_right",
                            quote(name.substr(split + 1)), printable(action->name)));
  }
  return {action, direction};
}

struct BoundGesture {
  const Binding* binding;
  Gesture gesture;
};

/// In the file's order, and at least one.
std::vector<BoundGesture> bound_gestures(const std::string& name, const Bindings& bindings) {
  const auto [action, direction] = find_aimed_action(name, bindings);
  std::vector<BoundGesture> gestures;
  bool is_bound = false;
  for (const Binding& binding : bindings.bindings) {
    if (std::ranges::count(binding.actions, action->name) == 0) continue;
    is_bound = true;
    if (std::optional<Gesture> gesture = gesture_of(binding, action->type, direction))
      gestures.push_back({&binding, std::move(*gesture)});
  }
  if (!gestures.empty()) return gestures;
  if (is_bound && !direction) {
    throw Error(fmt::format("{} is an axis, so name a direction, as in action:{}:left", quote(name),
                            printable(name)));
  }
  throw Error(fmt::format("nothing is bound to {}", quote("action:" + name)));
}

bool has_one_for_each_player(DeviceKind kind) {
  return kind == DeviceKind::pad || kind == DeviceKind::joy;
}

/// Empty if the device that it would be is another player's.
std::optional<DeviceId> players_device(DeviceId bound, int player, const Input& core) {
  const std::optional<DeviceId> own = core.device(bound.kind, player);
  if (own && bound.number == 1) return own;
  const DeviceId usual = usual_device(bound, player);
  if (own == usual) return usual;
  if (player != 1 && !has_one_for_each_player(bound.kind)) return std::nullopt;
  for (int other = 1; other <= core.players(); ++other) {
    if (other != player && core.device(bound.kind, other) == usual) return std::nullopt;
  }
  return usual;
}

/// Puts its controls on the player's devices. False if they lack one.
bool move_to_player(Gesture& gesture, int player, const Input& core) {
  const auto move = [&](InputStep& step) {
    const std::optional<DeviceId> device = players_device(step.control.device, player, core);
    if (device) step.control.device = *device;
    return device.has_value();
  };
  bool has_all = true;
  for (auto& [time, step] : gesture.steps) has_all &= move(step);
  for (InputStep& step : gesture.releases) move(step);
  return has_all;
}

bool takes_a_control_of(Binding above, const Gesture& gesture) {
  const auto is_pressed = [&](const ControlRef* control) {
    return std::ranges::any_of(gesture.steps, [&](const auto& step) {
      return share_a_part(*control, step.second.control);
    });
  };
  return above.consume && above.modifiers.empty() &&
         std::ranges::any_of(controls_of(above.source), is_pressed);
}

/// Whether its context is on the stack, and nothing above hides it.
bool is_live(const BoundGesture& bound, const Bindings& bindings,
             const std::vector<std::string>& stack) {
  for (const std::string& name : std::views::reverse(stack)) {
    if (name == bound.binding->context) return true;
    const auto context = std::ranges::find(bindings.contexts, name, &Context::name);
    const auto hides_it = [&](const Binding& above) {
      return above.context == name && takes_a_control_of(above, bound.gesture);
    };
    if ((context != bindings.contexts.end() && context->opaque) ||
        std::ranges::any_of(bindings.bindings, hides_it)) {
      return false;
    }
  }
  return false;
}

bool is_plain(const Binding& binding) {
  return binding.modifiers.empty() && (std::holds_alternative<Direct>(binding.source) ||
                                       std::holds_alternative<Composite>(binding.source));
}

}  // namespace

DeviceId usual_device(DeviceId bound, int player) {
  if (bound.number == 1 && has_one_for_each_player(bound.kind))
    bound.number = static_cast<std::uint8_t>(player);
  return bound;
}

Gesture gesture_of(const ActionName& action, const Input& core) {
  const Bindings bindings = core.bindings(action.player);
  const std::vector<std::string> stack = core.contexts(action.player);
  std::optional<Gesture> best;
  std::tuple<bool, bool, bool, bool> best_rank;
  for (BoundGesture& bound : bound_gestures(action.name, bindings)) {
    if (!move_to_player(bound.gesture, action.player, core)) continue;
    const bool is_plugged = std::ranges::all_of(bound.gesture.steps, [&](const auto& step) {
      return core.device(step.second.control.device.kind, action.player).has_value();
    });
    const std::vector<std::string>& actions = bound.binding->actions;
    const std::tuple rank(is_live(bound, bindings, stack), is_plugged,
                          actions.size() == 1 || actions.front() == action.name,
                          is_plain(*bound.binding));
    if (best && rank <= best_rank) continue;
    best = std::move(bound.gesture);
    best_rank = rank;
  }
  if (!best) {
    throw Error(fmt::format(R"(nothing is bound to {} on a device of player {}; "assign" them one)",
                            quote("action:" + action.name), action.player));
  }
  return std::move(*best);
}

std::vector<DeviceId> devices_of(const ActionName& action, const Bindings& bindings) {
  std::vector<DeviceId> devices;
  for (const BoundGesture& bound : bound_gestures(action.name, bindings)) {
    for (const auto& [time, step] : bound.gesture.steps)
      devices.push_back(usual_device(step.control.device, action.player));
  }
  return devices;
}

}  // namespace retap::inline script
