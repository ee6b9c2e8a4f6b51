// The way of input, which is the same in a play and in its replay:
//
//   real devices ─▶ capture_… ─▶ retap ─▶ inbox ─▶ pump ─▶ keyboard, mouse, joysticks ─▶ events
//   (in a live run only)
//
// The inbox is filled when the game looks for input, once for each time of its clock. `pump` then
// applies the samples that the clock has reached.

#include <algorithm>
#include <cassert>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

struct Inbox {
  std::vector<Sample> samples;
  std::optional<Micros> pulled_until;
};

/// What the real devices did, and retap has not been told yet.
struct Captured {
  std::vector<Sample> samples;  ///< their times are the wall clock's
  Point pointer;
  bool focused = true;
};

bool game_has_focus = true;
bool pumping = false;
thread_local std::optional<Micros> sample_time;

void capture_control(Control control, int value, SampleKind kind = SampleKind::value) {
  singleton<Captured>().samples.push_back({.time = wall_time(),
                                           .value = Fixed::from_int(value),
                                           .raw = value,
                                           .control = control,
                                           .device = {device_kind(control)},
                                           .kind = kind});
}

void send_captured() {
  backend.read_real_devices();
  const Micros sent = wall_time();
  for (Sample sample : std::exchange(singleton<Captured>().samples, {})) {
    sample.late = sent - sample.time;
    link::capture(sample);
  }
}

std::vector<Sample> take_due_samples() {
  pending_samples();
  std::vector<Sample>& waiting = singleton<Inbox>().samples;
  const auto later =
      std::ranges::find_if(waiting, [](const Sample& sample) { return sample.time > now(); });
  std::vector<Sample> due(waiting.begin(), later);
  waiting.erase(waiting.begin(), later);
  return due;
}

void set_focus(bool gained) {
  if (std::exchange(game_has_focus, gained) == gained) return;
  if (!gained) {
    release_keys();
    release_mouse_buttons();
  }
  backend.update_joysticks();
  backend.post_focus(gained);
}

void apply_sample(const Sample& sample) {
  if (sample.kind == SampleKind::blur || sample.kind == SampleKind::focus) {
    return set_focus(sample.kind == SampleKind::focus);
  }
  switch (sample.device.kind) {
    case DeviceKind::key:
      return apply_to_keyboard(sample);
    case DeviceKind::mouse:
    case DeviceKind::pointer:
      return apply_to_mouse(sample);
    case DeviceKind::pad:
    case DeviceKind::joy:
      return apply_to_joystick(sample);
  }
}

}  // namespace

// ---- From retap to the game ----

const std::vector<Sample>& pending_samples() {
  auto& inbox = singleton<Inbox>();
  // An idle game's clock creeps up to its frame, and one request covers all of the way.
  const Micros until = horizon();
  if (can_advance() && inbox.pulled_until != until) {
    inbox.pulled_until = until;
    if (live()) send_captured();
    const std::vector<Sample> pulled = link::pull(until);
    inbox.samples.insert(inbox.samples.end(), pulled.begin(), pulled.end());
  }
  return inbox.samples;
}

void pump() {
  assert(backend.has_event_queue != nullptr && "a back end is attached");
  catch_up_with_render_thread();
  // A game's event filter may pump in turn.
  if (!can_advance() || !backend.has_event_queue() || pumping) return;
  note_responsive();
  pumping = true;
  const std::vector<Sample> samples = take_due_samples();
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    sample_time = sample->time;
    apply_sample(*sample);
    const auto next = sample + 1;
    if (next == samples.end() || next->time != sample->time || next->device != sample->device) {
      flush_mouse_motion();
      flush_sensors();
    }
  }
  sample_time.reset();
  pumping = false;
}

bool wait_for_event(Micros timeout, const std::function<bool()>& take) {
  const Micros deadline = timeout == kNever ? kNever : now() + timeout;
  for (pump(); !take(); pump()) {
    const bool in_callback = on_game_thread() && !can_advance();
    if (now() >= deadline || in_callback) {
      if (timeout == Micros{}) note_empty_poll();
      return false;
    }
    if (timeout == kNever) go_idle();
    sleep_for(std::chrono::milliseconds{1});
  }
  return true;
}

Micros event_time() { return sample_time.value_or(now()); }

bool has_focus() { return game_has_focus; }

// ---- From the real devices to retap ----

void capture_focus(bool gained) {
  auto& captured = singleton<Captured>();
  if (std::exchange(captured.focused, gained) != gained) {
    captured.samples.push_back(
        {.time = wall_time(), .kind = gained ? SampleKind::focus : SampleKind::blur});
  }
}

void capture_key(int scancode, bool down, bool repeat) {
  if (down) capture_focus(true);
  const Control control = key_control(scancode);
  if (parse_control(control_name({DeviceKind::key}, control))) {
    capture_control(control, down ? 1 : 0, repeat ? SampleKind::repeat : SampleKind::value);
  }
}

void capture_button(int button, bool down) {
  if (button <= kMouseButtons) capture_control(mouse_button(button), down ? 1 : 0);
}

void capture_movement(Control x_axis, Point movement) {
  if (movement.x != 0) capture_control(x_axis, movement.x);
  if (movement.y != 0) capture_control(nth(x_axis, 1), movement.y);
}

/// The game's pointer starts in the middle of a new window, wherever the real one is. So a take
/// holds the movement that brings the one to the other.
void capture_pointer(Point position) {
  assert(!mouse.relative);
  const Point to = within_window(position);
  const Point from = std::exchange(singleton<Captured>().pointer, to);
  capture_movement(Control::mouse_movex, {to.x - from.x, to.y - from.y});
}

void restart_pointer_capture() {
  auto& captured = singleton<Captured>();
  captured.pointer = mouse.position;
  if (mouse.relative) return;
  // These led from its old place.
  std::erase_if(captured.samples, [](const Sample& sample) {
    return sample.control == Control::mouse_movex || sample.control == Control::mouse_movey;
  });
}

}  // namespace retap::preload::runtime
