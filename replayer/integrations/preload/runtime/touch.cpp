// Fingers on a touch screen or on a pad's touchpad. As in SDL, the first finger on a screen works
// the mouse too, unless the game turns that off.

#include <algorithm>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

struct Screens : std::map<int, TouchScreen> {
  std::int64_t last_finger = 0;
  std::optional<std::int64_t> mouse_finger;
};

/// Calls `tell` for each finger that is not as the game has it.
template <typename NewId, typename Tell>
void flush_surface(TouchSurface& surface, NewId new_id, Tell tell) {
  for (std::size_t index = 0; index < surface.slots.size(); ++index) {
    auto& [is_down, place, told] = surface.slots.at(index);
    const auto fraction = [](Fixed value) {
      return static_cast<float>(std::clamp((value.to_double() + 1) / 2, 0.0, 1.0));
    };
    const float x = fraction(place[0]);
    const float y = fraction(-place[1]);
    if (told && (told->x != x || told->y != y)) {
      const Finger before = std::exchange(*told, {told->id, x, y, 1});
      tell({FingerPhase::motion, *told, x - before.x, y - before.y});
    }
    if (is_down && !told) tell({FingerPhase::down, told.emplace(Finger{new_id(index), x, y, 1})});
    if (!is_down && told) tell({FingerPhase::up, *std::exchange(told, std::nullopt)});
  }
}

/// `flush` comes first if the sample would undo a touch or a lift that the game has not had.
template <typename Flush>
void apply_to_surface(TouchSurface& surface, const Sample& sample, Control first, int fingers,
                      Flush flush) {
  const int index = static_cast<int>(sample.control) - static_cast<int>(first);
  TouchSurface::Slot& slot = surface.slots.at(index < fingers ? index : (index - fingers) / 2);
  const bool is_lifting = !slot.is_down && slot.told;
  if (is_lifting || (index < fingers && slot.is_down && !slot.told)) flush();
  if (index < fingers) {
    slot.is_down = sample.value != Fixed{};
  } else {
    slot.place.at((index - fingers) % 2) = sample.value;
  }
}

void work_mouse(const FingerChange& change) {
  auto& leader = singleton<Screens>().mouse_finger;
  if (change.phase == FingerPhase::down && !leader) leader = change.finger.id;
  if (leader != change.finger.id) return;
  if (change.phase == FingerPhase::up) leader.reset();
  if (is_hint_on(backend.hint("SDL_TOUCH_MOUSE_EVENTS"), true)) touch_mouse(change);
}

void tell_finger(int id, TouchScreen& screen, const FingerChange& change) {
  const auto known = std::ranges::find(screen.fingers, change.finger.id, &Finger::id);
  if (known == screen.fingers.end()) {
    screen.fingers.push_back(change.finger);
  } else if (change.phase == FingerPhase::up) {
    *known = screen.fingers.back();
    screen.fingers.pop_back();
  } else {
    *known = change.finger;
  }
  backend.post_finger(id, change);
}

void flush_screen(int id, TouchScreen& screen) {
  flush_surface(
      screen.surface, [](std::size_t /*slot*/) { return ++singleton<Screens>().last_finger; },
      [&](const FingerChange& change) {
        work_mouse(change);
        tell_finger(id, screen, change);
      });
}

TouchScreen& add_screen(DeviceId device) {
  const auto [entry, is_new] = singleton<Screens>().try_emplace(device.number);
  if (is_new) {
    const std::string& name = description_of(device).name;
    entry->second.name = name.empty() ? "retap touch screen" : name;
  }
  return entry->second;
}

bool announces_screen(const Sample& sample) {
  return sample.device.kind == DeviceKind::pointer &&
         (sample.kind == SampleKind::present || sample.kind == SampleKind::plug) &&
         description_of(sample.device).is_screen;
}

}  // namespace

std::map<int, TouchScreen>& touch_screens() {
  // A game may count them before it first asks for events.
  for (const Sample& sample : pending_samples()) {
    if (announces_screen(sample)) add_screen(sample.device);
  }
  return singleton<Screens>();
}

TouchScreen* find_touch_screen(std::int64_t id) {
  for (auto& [own, screen] : touch_screens()) {
    if (own == id) return &screen;
  }
  return nullptr;
}

void apply_to_screen(const Sample& sample) {
  auto& screens = singleton<Screens>();
  const int id = sample.device.number;
  if (announces_screen(sample)) add_screen(sample.device);
  if (sample.kind == SampleKind::value) {
    TouchScreen& screen = add_screen(sample.device);
    apply_to_surface(screen.surface, sample, Control::first_finger, kFingers,
                     [&] { flush_screen(id, screen); });
  } else if ((sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) &&
             screens.contains(id)) {
    lift_fingers(screens.at(id).surface);
    flush_screen(id, screens.at(id));
    if (sample.kind == SampleKind::unplug) screens.erase(id);
  }
}

void apply_to_touchpad(Joystick& joystick, const Sample& sample) {
  apply_to_surface(joystick.touchpad, sample, Control::first_pad_finger, kPadFingers,
                   [&] { flush_touchpad(joystick); });
}

void lift_fingers(TouchSurface& surface) {
  for (TouchSurface::Slot& slot : surface.slots) slot.is_down = false;
}

void flush_touchpad(Joystick& joystick) {
  if (joystick.model.fingers == 0) return;
  flush_surface(
      joystick.touchpad, [](std::size_t slot) { return static_cast<std::int64_t>(slot); },
      [&](FingerChange change) {
        const bool is_up = change.phase == FingerPhase::up;
        if (!backend.is_open(joystick.instance) || (!is_up && !joysticks_are_heard())) return;
        if (is_up) change.finger.pressure = 0;
        joystick.touchpad_fingers.at(change.finger.id) = change.finger;
        joystick.has_changed = true;
        backend.post_touchpad(joystick.instance, change);
      });
}

void flush_fingers() {
  for (auto& [id, screen] : singleton<Screens>()) flush_screen(id, screen);
  for (auto& [device, joystick] : joysticks()) flush_touchpad(joystick);
}

void touch_with_mouse(FingerPhase phase, float x, float y) {
  if (!is_hint_on(backend.hint("SDL_MOUSE_TOUCH_EVENTS"), false)) return;
  TouchScreen& screen = singleton<Screens>().try_emplace(kMouseScreen, "mouse_input").first->second;
  if (screen.fingers.empty() != (phase == FingerPhase::down)) return;
  const Finger before = phase == FingerPhase::motion ? screen.fingers[0] : Finger{0, x, y};
  tell_finger(kMouseScreen, screen, {phase, {0, x, y, 1}, x - before.x, y - before.y});
}

}  // namespace retap::preload::runtime
