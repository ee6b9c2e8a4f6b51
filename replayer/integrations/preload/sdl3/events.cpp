// SDL's event queue, which holds only what comes from the run.
//
// The back end owns SDL's one event filter, and calls the game's from it. An event passes if the
// game or the back end pushed it, or if SDL made it from one of the run's joysticks. Any other
// comes from the real world: it is dropped, and in a live run it is captured first.

#include <bitset>
#include <cmath>
#include <future>
#include <mutex>
#include <utility>

#include "sdl3/sdl3.hpp"

namespace retap::preload::sdl3 {
namespace {

EventFilter game_filter = nullptr;
void* game_filter_data = nullptr;

/// SDL itself must go on making these types for the recording, whatever the game disables.
constexpr std::uint32_t kDesktopTypes = kFirstJoystickEvent;
std::bitset<kDesktopTypes> disabled_types;

/// The event that this thread is pushing, for the game or for the back end.
thread_local const Event* pushed_event = nullptr;

/// What other threads have asked the game's to do.
struct Errands {
  std::mutex mutex;
  std::vector<std::packaged_task<void()>> waiting;
};

/// The whole units that a real movement completes.
Point whole_units(float x, float y, std::array<float, 2>& remainder) {
  Point whole{static_cast<int>(remainder[0] += x), static_cast<int>(remainder[1] += y)};
  remainder = {remainder[0] - static_cast<float>(whole.x),
               remainder[1] - static_cast<float>(whole.y)};
  return whole;
}

void capture_position(Id window, float x, float y, float moved_x = 0, float moved_y = 0) {
  runtime::capture_pointer(window,
                           {static_cast<int>(std::floor(x)), static_cast<int>(std::floor(y))},
                           {static_cast<int>(moved_x), static_cast<int>(moved_y)});
}

/// What SDL makes of a finger for the mouse, or the other way round, is made again from the take.
bool is_synthesized(const Event& event) {
  if (event.head.type >= kMouseMotion && event.head.type <= kMouseButtonUp)
    return event.motion.mouse == kTouchMouse;
  return event.head.type >= kFingerDown && event.head.type <= kFingerCancelled &&
         (event.finger.screen == runtime::kMouseScreen ||
          real.GetTouchDeviceType(event.finger.screen) != kTouchScreen);
}

void capture_finger(const FingerEvent& event) {
  const std::uint32_t type = event.head.type == kFingerCancelled ? +kFingerUp : event.head.type;
  runtime::capture_finger(event.window, static_cast<runtime::FingerPhase>(type - kFingerDown),
                          {event.finger, event.x, event.y});
}

void capture_event(const Event& event) {
  static std::array<float, 2> unmoved{};
  if (is_synthesized(event)) return;
  switch (event.head.type) {
    case kKeyDown:
    case kKeyUp:
      return runtime::capture_key(event.key.window, event.key.scancode, event.key.down,
                                  event.key.repeat);
    case kMouseMotion:
      if (runtime::mouse.relative)
        runtime::capture_movement(whole_units(event.motion.moved_x, event.motion.moved_y, unmoved));
      return capture_position(event.motion.window, event.motion.x, event.motion.y,
                              event.motion.moved_x, event.motion.moved_y);
    case kMouseButtonDown:
    case kMouseButtonUp:
      capture_position(event.button.window, event.button.x, event.button.y);
      return runtime::capture_button(event.button.button, event.button.down);
    case kMouseWheel:
      return runtime::capture_wheel(event.wheel.x, event.wheel.y);
    case kFingerDown:
    case kFingerUp:
    case kFingerMotion:
    case kFingerCancelled:
      return capture_finger(event.finger);
    case kWindowMouseEnter:
    case kWindowMouseLeave:
      return runtime::capture_hover(event.window.window, event.head.type == kWindowMouseEnter);
    case kWindowFocusGained:
    case kWindowFocusLost:
      return runtime::capture_focus(event.window.window, event.head.type == kWindowFocusGained);
    case kWindowCloseRequested:
      return runtime::close_after_frame();
    default:
      return;
  }
}

/// Whether SDL made it of one of the run's joysticks, as it would have of a real one.
bool is_joystick_event(const Event& event) {
  const std::uint32_t type = event.head.type;
  if (type < kFirstJoystickEvent || type >= kFingerDown || !is_runs_joystick(event.device.device))
    return false;
  if (type == kGamepadButtonDown || type == kGamepadButtonUp)
    return event.pad_button.button != kGuideButton;
  // Here SDL is updated for each sample, and not once for each pump.
  if (type == kJoystickUpdateComplete) return false;
  return type != kJoystickAxisMotion || !runtime::is_opening_joystick();
}

bool filter_event(void* /*data*/, Event* event) {
  if (event != pushed_event && !is_joystick_event(*event) && !is_forced_resize(*event)) {
    if (runtime::live() && runtime::on_game_thread()) capture_event(*event);
    return false;
  }
  if (event != pushed_event) event->head.timestamp = nanoseconds{runtime::event_time()}.count();
  if (game_filter != nullptr && !game_filter(game_filter_data, event)) return false;
  if (event->head.type >= kJoystickAxisMotion && event->head.type <= kJoystickButtonUp)
    follow_guide_button(event->device.device);
  return true;
}

bool push_event(Event* event) {
  // SDL would put its own time in place of 0.
  if (event->head.timestamp == 0)
    event->head.timestamp = std::max<std::int64_t>(nanoseconds{runtime::event_time()}.count(), 1);
  const Event* outer = std::exchange(pushed_event, event);
  const bool result = real.PushEvent(event);
  pushed_event = outer;
  return result;
}

bool is_enabled(std::uint32_t type) {
  return type < kDesktopTypes ? !disabled_types[type] : real.EventEnabled(type);
}

void set_enabled(std::uint32_t type, bool enabled) {
  if (type >= kDesktopTypes) return real.SetEventEnabled(type, enabled);
  disabled_types[type] = !enabled;
  if (!enabled) real.FlushEvents(type, type);
}

void run_errands() {
  if (!runtime::on_game_thread()) return;
  auto& errands = singleton<Errands>();
  std::unique_lock lock(errands.mutex);
  auto due = std::exchange(errands.waiting, {});
  lock.unlock();
  for (std::packaged_task<void()>& errand : due) errand();
}

bool run_on_game_thread(void (*callback)(void*), void* data, bool waits) {
  if (runtime::on_game_thread()) {
    callback(data);
    return true;
  }
  auto& errands = singleton<Errands>();
  std::unique_lock lock(errands.mutex);
  const std::future<void> done = errands.waiting.emplace_back([=] { callback(data); }).get_future();
  lock.unlock();
  if (waits) done.wait();
  return true;
}

/// With no `event`, the one that it finds stays in the queue.
bool next_event(Event* event, std::int32_t timeout_ms) {
  const auto take = [=] {
    run_errands();
    return real.PeepEvents(event, 1, event != nullptr ? kGet : kPeek, 0, kLastEvent) > 0;
  };
  return runtime::wait_for_event(timeout_ms < 0 ? kNever : milliseconds{timeout_ms}, take);
}

}  // namespace

void take_over_events() {
  EventFilter filter = nullptr;
  real.GetEventFilter(&filter, nullptr);
  if (has_started(kInitEvents) && filter != filter_event) {
    disabled_types.reset();
    real.SetEventFilter(filter_event, nullptr);
  }
}

void pump_real_events() {
  if (runtime::on_game_thread() && has_started(kInitVideo)) as_platform(real.PumpEvents);
}

void post_event(Event& event) {
  if (is_enabled(event.head.type)) push_event(&event);
}

void replace_events(Sdl& sdl, Backend& backend) {
  backend.has_event_queue = [] { return has_started(kInitEvents); };
  backend.hint = real.GetHint;
  backend.read_real_devices = pump_real_events;

  sdl.PumpEvents = [] {
    runtime::pump();
    run_errands();
    runtime::note_empty_poll();
  };
  sdl.UpdateJoysticks = sdl.PumpEvents;
  sdl.UpdateGamepads = sdl.PumpEvents;
  sdl.PollEvent = [](Event* event) { return next_event(event, 0); };
  sdl.WaitEvent = [](Event* event) { return next_event(event, -1); };
  sdl.WaitEventTimeout = next_event;
  sdl.PushEvent = push_event;
  sdl.EventEnabled = is_enabled;
  sdl.SetEventEnabled = set_enabled;
  sdl.SetEventFilter = [](EventFilter filter, void* data) {
    game_filter = filter;
    game_filter_data = data;
    if (filter != nullptr) real.FilterEvents(filter, data);
  };
  sdl.GetEventFilter = [](EventFilter* filter, void** data) {
    set_result(filter, game_filter);
    set_result(data, game_filter_data);
    return game_filter != nullptr;
  };
  sdl.RunOnMainThread = run_on_game_thread;
}

}  // namespace retap::preload::sdl3
