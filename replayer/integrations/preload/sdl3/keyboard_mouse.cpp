// The runtime's keyboard and mouse, as SDL's events and state. SDL's own state follows the real
// devices, so the game never sees it.

#include <set>
#include <utility>

#include "sdl3/sdl3.hpp"

namespace retap::preload::sdl3 {
namespace {

using runtime::keyboard;
using runtime::mouse;

constexpr Id kKeyboardId = 1;
constexpr Id kMouseId = 2;
constexpr int kFirstScancode = 4;
constexpr int kScancodeDelete = 76;
constexpr std::uint32_t kKeyOfScancode = 1U << 30;

struct TextInput {
  std::set<Window*> windows;
  std::set<std::string> texts;  ///< an event only points to its text
};

/// Stands in for a cursor that SDL cannot make without a display.
char no_cursor = 0;

Id main_window_id() { return main_window() != nullptr ? real.GetWindowID(main_window()) : 0; }

std::uint32_t key_of(int scancode) {
  if (const char label = runtime::key_label(scancode)) return label;
  if (scancode == kScancodeDelete) return '\x7f';
  return scancode < kFirstScancode ? 0 : scancode | kKeyOfScancode;
}

int scancode_of(std::uint32_t key, std::uint16_t* modifiers) {
  set_result<std::uint16_t>(modifiers, 0);
  for (int scancode = 0; scancode < kKeys; ++scancode) {
    if (key_of(scancode) == key) return scancode;
  }
  return 0;
}

void post_key(int scancode, bool down, bool repeat) {
  post(KeyEvent{.head = {down ? kKeyDown : kKeyUp},
                .window = main_window_id(),
                .scancode = scancode,
                .key = key_of(scancode),
                .modifiers = static_cast<std::uint16_t>(keyboard.modifiers),
                .down = down,
                .repeat = repeat});
}

void post_text(char typed) {
  auto& input = singleton<TextInput>();
  if (input.windows.contains(main_window()))
    post(TextEvent{{kTextInput}, main_window_id(), input.texts.emplace(1, typed).first->c_str()});
}

void replace_keyboard(Sdl& sdl) {
  sdl.HasKeyboard = succeed;
  sdl.GetKeyboards = [](int* count) { return id_list({{kKeyboardId}}, count); };
  sdl.GetKeyboardState = [](int* count) -> const bool* {
    set_result<int>(count, kKeys);
    return keyboard.down.data();
  };
  sdl.ResetKeyboard = runtime::release_keys;
  sdl.GetModState = [] { return static_cast<std::uint16_t>(keyboard.modifiers); };
  sdl.SetModState = [](std::uint16_t state) { keyboard.modifiers = state; };
  sdl.GetKeyFromScancode = [](int scancode, std::uint16_t, bool) { return key_of(scancode); };
  sdl.GetScancodeFromKey = scancode_of;
  sdl.GetKeyboardFocus = [] { return runtime::has_focus() ? main_window() : nullptr; };
  sdl.StartTextInput = [](Window* window) {
    singleton<TextInput>().windows.insert(window);
    return true;
  };
  sdl.StartTextInputWithProperties = [](Window* window, Id) {
    return replaced.StartTextInput(window);
  };
  sdl.StopTextInput = [](Window* window) {
    singleton<TextInput>().windows.erase(window);
    return true;
  };
  sdl.TextInputActive = [](Window* window) {
    return singleton<TextInput>().windows.contains(window);
  };
}

float pointer_x() { return static_cast<float>(mouse.position.x); }
float pointer_y() { return static_cast<float>(mouse.position.y); }

void post_motion(Point movement) {
  post(MotionEvent{{kMouseMotion},
                   main_window_id(),
                   mouse.relative ? kMouseId : 0,
                   mouse.buttons,
                   pointer_x(),
                   pointer_y(),
                   static_cast<float>(movement.x),
                   static_cast<float>(movement.y)});
}

void post_button(int button, bool down, int clicks) {
  post(ButtonEvent{{down ? kMouseButtonDown : kMouseButtonUp},
                   main_window_id(),
                   mouse.relative ? kMouseId : 0,
                   static_cast<std::uint8_t>(button),
                   down,
                   static_cast<std::uint8_t>(clicks),
                   pointer_x(),
                   pointer_y()});
}

void post_wheel(bool sideways, int whole_notches, float notches) {
  WheelEvent wheel{.head = {kMouseWheel},
                   .window = main_window_id(),
                   .mouse_x = pointer_x(),
                   .mouse_y = pointer_y()};
  (sideways ? wheel.x : wheel.y) = notches;
  (sideways ? wheel.whole_x : wheel.whole_y) = whole_notches;
  post(wheel);
}

void warp_mouse(Window* /*window*/, float x, float y) {
  const Point before = mouse.position;
  runtime::place_pointer({static_cast<int>(x), static_cast<int>(y)});
  if (runtime::live()) as_platform(real.WarpMouseInWindow, main_window(), pointer_x(), pointer_y());
  // SDL counts a warp as no movement.
  if (!mouse.relative && mouse.position != before) post_motion({});
}

std::uint32_t mouse_state(float* x, float* y) {
  set_result(x, pointer_x());
  set_result(y, pointer_y());
  return mouse.buttons;
}

void replace_mouse(Sdl& sdl) {
  sdl.HasMouse = succeed;
  sdl.GetMice = [](int* count) { return id_list({{kMouseId}}, count); };
  sdl.GetMouseState = mouse_state;
  sdl.GetGlobalMouseState = mouse_state;
  sdl.GetRelativeMouseState = [](float* x, float* y) {
    set_result(x, static_cast<float>(std::exchange(mouse.unread.x, 0)));
    set_result(y, static_cast<float>(std::exchange(mouse.unread.y, 0)));
    return mouse.buttons;
  };
  sdl.GetMouseFocus = main_window;
  sdl.WarpMouseInWindow = warp_mouse;
  sdl.WarpMouseGlobal = [](float x, float y) {
    warp_mouse(nullptr, x, y);
    return true;
  };
  sdl.SetWindowRelativeMouseMode = [](Window* window, bool enabled) {
    if (runtime::live()) as_platform(real.SetWindowRelativeMouseMode, window, enabled);
    if (set_window_flag(window, kWindowMouseRelative, enabled))
      runtime::set_relative_mouse(enabled);
    return true;
  };
  sdl.GetWindowRelativeMouseMode = [](Window* window) {
    return (replaced.GetWindowFlags(window) & kWindowMouseRelative) != 0;
  };
  sdl.CaptureMouse = succeed;
}

Cursor* or_stand_in(Cursor* cursor) {
  return cursor != nullptr ? cursor : reinterpret_cast<Cursor*>(&no_cursor);
}

Cursor* unless_stand_in(Cursor* cursor) {
  return cursor != or_stand_in(nullptr) ? cursor : nullptr;
}

template <auto... makers>
void give_stand_ins(Sdl& sdl) {
  ((sdl.*makers =
        [](auto... arguments) { return or_stand_in(as_platform(real.*makers, arguments...)); }),
   ...);
}

void replace_cursors(Sdl& sdl) {
  give_stand_ins<&Sdl::CreateSystemCursor, &Sdl::CreateColorCursor, &Sdl::CreateCursor,
                 &Sdl::GetCursor, &Sdl::GetDefaultCursor>(sdl);
  sdl.SetCursor = [](Cursor* cursor) { return real.SetCursor(unless_stand_in(cursor)); };
  sdl.DestroyCursor = [](Cursor* cursor) { real.DestroyCursor(unless_stand_in(cursor)); };
}

}  // namespace

void replace_keyboard_and_mouse(Sdl& sdl, Backend& backend) {
  backend.post_key = post_key;
  backend.post_text = post_text;
  backend.post_motion = post_motion;
  backend.post_button = post_button;
  backend.post_wheel = post_wheel;
  replace_keyboard(sdl);
  replace_mouse(sdl);
  replace_cursors(sdl);
}

}  // namespace retap::preload::sdl3
