// The game's mouse: its state, and which events a sample makes. A pointer, such as a Wii remote's,
// moves it too, and so does a finger.

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <string>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

constexpr int kStandardButtons = 5;

struct Click {
  Micros time{};
  Point position;
  int count = 0;
};

std::array<Click, kMouseButtons> last_clicks{};
Point unposted_motion;
std::array<float, 2> touch_fraction{};
bool has_just_entered = false;           ///< SDL counts the first motion in a window as no movement
std::array<Fixed, 4> axis_remainders{};  ///< of the relative axes, from `mouse_movex`

/// The whole units that this sample completes.
int whole_units(const Sample& sample) {
  Fixed& remainder =
      axis_remainders.at(static_cast<int>(sample.control) - static_cast<int>(Control::mouse_movex));
  const bool turns_back = (remainder < Fixed{}) != (sample.value < Fixed{});
  if (turns_back && sample.control >= Control::mouse_wheelx) remainder = {};
  const std::int64_t total = (remainder + sample.value).millionths;
  remainder = {total % Fixed::kOne};
  return static_cast<int>(total / Fixed::kOne);
}

Point pointer_room(WindowId window) {
  if (window == 0) window = top_window();
  return window != 0 ? backend.window_size(window) : display_size();
}

/// A script's `click` and `move mouse to` give pixels, as values from this on.
constexpr Fixed kFirstPixel = Fixed::from_int(2);

/// Where a pointer's sample puts the mouse along its axis. The window reaches from -1 to 1, +y up.
int pixel_of(const Sample& sample) {
  const Point size = pointer_room(mouse_window());
  const bool is_x = sample.control == Control::pointer_x;
  const int length = is_x ? size.x : size.y;
  if (sample.value >= kFirstPixel) {
    const auto pixel = static_cast<int>((sample.value - kFirstPixel).millionths / Fixed::kOne);
    if (pixel < length) return pixel;
    refuse(std::string("the script points at ") + (is_x ? "x " : "y ") + std::to_string(pixel) +
           ", outside its window of " + std::to_string(size.x) + " by " + std::to_string(size.y) +
           " pixels");
  }
  const Fixed value = is_x ? sample.value : -sample.value;
  return static_cast<int>(((value.millionths + Fixed::kOne) * (length - 1) + Fixed::kOne) /
                          (2 * Fixed::kOne));
}

int hinted_number(const char* name, int otherwise) {
  const char* text = backend.hint(name);
  return text != nullptr && *text != '\0' ? std::atoi(text) : otherwise;
}

void count_click(Click& last) {
  const std::chrono::milliseconds time{hinted_number("SDL_MOUSE_DOUBLE_CLICK_TIME", 500)};
  const int radius = hinted_number("SDL_MOUSE_DOUBLE_CLICK_RADIUS", 32);
  const bool again = event_time() - last.time < time &&
                     std::abs(mouse.position.x - last.position.x) <= radius &&
                     std::abs(mouse.position.y - last.position.y) <= radius;
  last = {event_time(), mouse.position, again ? std::min(last.count + 1, 255) : 1};
}

void touch_at_pointer(FingerPhase phase) {
  const Point size = pointer_room(mouse_window());
  touch_with_mouse(phase, static_cast<float>(mouse.position.x) / static_cast<float>(size.x),
                   static_cast<float>(mouse.position.y) / static_cast<float>(size.y));
}

/// Only a window is told of the mouse, so what it does outside brings it back.
void enter_a_window() {
  if (mouse_window() == 0) hover(top_window());
}

void set_button(int button, bool down, bool by_touch = false) {
  assert(button >= 1 && button <= kMouseButtons);
  const std::uint32_t bit = 1U << (button - 1);
  if (((mouse.buttons & bit) != 0) == down) return;
  flush_mouse_motion();
  if (down) enter_a_window();
  if (button == 1 && !by_touch) touch_at_pointer(down ? FingerPhase::down : FingerPhase::up);
  mouse.buttons ^= bit;
  Click& click = last_clicks.at(button - 1);
  if (down) count_click(click);
  backend.post_button(button, down, click.count, by_touch);
}

void move_mouse(Point wanted, bool by_touch, bool leaves_window = false) {
  if (wanted == Point{}) return;
  enter_a_window();
  const Point from = mouse.position;
  const Point to = within_window(mouse_window(), {from.x + wanted.x, from.y + wanted.y});
  Point moved = mouse.relative || leaves_window ? wanted : Point{to.x - from.x, to.y - from.y};
  const bool jumps = std::exchange(has_just_entered, false) && !mouse.relative;
  if (jumps || (by_touch && mouse.buttons == 0)) moved = {};
  mouse.position = to;
  const std::array<float, 2> fraction = by_touch ? touch_fraction : std::array<float, 2>{};
  const std::array<float, 2> before = std::exchange(mouse.fraction, fraction);
  mouse.moved_fraction = {};
  if (by_touch && moved != Point{})
    mouse.moved_fraction = {fraction[0] - before[0], fraction[1] - before[1]};
  mouse.unread = {mouse.unread.x + moved.x, mouse.unread.y + moved.y};
  if (!by_touch && !mouse.relative) touch_at_pointer(FingerPhase::motion);
  backend.post_motion(moved, by_touch);
}

void change_mouse_control(const Sample& sample) {
  const Control control = sample.control;
  if (control == Control::mouse_movex) {
    unposted_motion.x += whole_units(sample);
  } else if (control == Control::mouse_movey) {
    unposted_motion.y += whole_units(sample);
  } else if (control == Control::pointer_x) {
    unposted_motion.x = pixel_of(sample) - mouse.position.x;
  } else if (control == Control::pointer_y) {
    unposted_motion.y = pixel_of(sample) - mouse.position.y;
  } else if (control == Control::mouse_wheelx || control == Control::mouse_wheely) {
    if (sample.value == Fixed{}) return;
    flush_mouse_motion();
    enter_a_window();
    backend.post_wheel(control == Control::mouse_wheelx, whole_units(sample),
                       static_cast<float>(sample.value.to_double()));
  } else {
    for (int button = 1; button <= kMouseButtons; ++button) {
      if (control == mouse_button(button)) set_button(button, sample.value != Fixed{});
    }
  }
}

void place_pointer(Point position) {
  mouse.position = within_window(mouse_window(), position);
  mouse.fraction = mouse.moved_fraction = {};
  restart_pointer_capture();
}

bool repeats_finger(const Sample& sample) {
  const bool is_place =
      (sample.control == Control::pointer_x || sample.control == Control::pointer_y) &&
      sample.value < kFirstPixel;
  if (!is_place && sample.control != Control::mouse_left) return false;
  return description_of(sample.device).is_screen;
}

}  // namespace

void apply_to_mouse(const Sample& sample) {
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    release_mouse_buttons();
  } else if (sample.kind == SampleKind::value && !repeats_finger(sample)) {
    change_mouse_control(sample);
  }
}

void flush_mouse_motion() { move_mouse(std::exchange(unposted_motion, {}), false); }

void move_mouse_to(WindowId window) {
  move_mouse(std::exchange(unposted_motion, {}), false, window == 0);
  if (window == mouse_window()) return;
  if (window != 0) mouse.position = within_window(window, mouse.position);
  has_just_entered = true;
  hover(window);
}

void touch_mouse(const FingerChange& change) {
  const Point size = pointer_room(mouse_window());
  const auto along = [](float place, int length) {
    return std::min(place * static_cast<float>(length), static_cast<float>(length - 1));
  };
  const float x = along(change.finger.x, size.x);
  const float y = along(change.finger.y, size.y);
  const Point to{static_cast<int>(x), static_cast<int>(y)};
  touch_fraction = {x - static_cast<float>(to.x), y - static_cast<float>(to.y)};
  move_mouse({to.x - mouse.position.x, to.y - mouse.position.y}, true);
  restart_pointer_capture();
  if (change.phase != FingerPhase::motion) set_button(1, change.phase == FingerPhase::down, true);
}

void release_mouse_buttons() {
  for (int button = 1; button <= kStandardButtons; ++button) set_button(button, false);
}

Point within_window(WindowId window, Point point) {
  const Point size = pointer_room(window);
  return {std::clamp(point.x, 0, std::max(size.x - 1, 0)),
          std::clamp(point.y, 0, std::max(size.y - 1, 0))};
}

void centre_pointer(WindowId window) {
  const Point size = pointer_room(window);
  if (window == mouse_window()) place_pointer({size.x / 2, size.y / 2});
}

void warp_pointer(WindowId window, Point position) {
  const Point before = mouse.position;
  if (window_number(window) != 0 && window != mouse_window()) {
    hover(window);
    restart_window_capture();
  }
  place_pointer(position);
  // SDL counts a warp as no movement.
  if (!mouse.relative && mouse.position != before) backend.post_motion({}, false);
}

void set_relative_mouse(bool relative) {
  mouse.relative = relative;
  if (relative && mouse_window() != top_window()) {
    hover(top_window());
    restart_window_capture();
  }
  restart_pointer_capture();
}

}  // namespace retap::preload::runtime
