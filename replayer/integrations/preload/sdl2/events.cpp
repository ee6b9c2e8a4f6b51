// SDL's event queue, which holds only what comes from the run.
//
// The back end owns SDL's one event filter, and calls the game's from it. An event passes if the
// game or the back end pushed it, or if SDL made it from a virtual joystick. Any other comes from
// the real world: it is dropped, and in a live run it is captured first.

#include <bitset>
#include <utility>

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

SDL_EventFilter game_filter = nullptr;
void* game_filter_data = nullptr;

/// SDL itself must go on making these types for the recording, whatever the game disables.
constexpr Uint32 kDesktopTypes = SDL_JOYAXISMOTION;
std::bitset<kDesktopTypes> disabled_types;

/// The event that this thread is pushing, for the game or for the back end.
thread_local const SDL_Event* pushed_event = nullptr;

void capture_window_event(const SDL_WindowEvent& event) {
  if (event.event == SDL_WINDOWEVENT_FOCUS_GAINED || event.event == SDL_WINDOWEVENT_FOCUS_LOST) {
    runtime::capture_focus(event.windowID, event.event == SDL_WINDOWEVENT_FOCUS_GAINED);
  } else if (event.event == SDL_WINDOWEVENT_ENTER || event.event == SDL_WINDOWEVENT_LEAVE) {
    runtime::capture_hover(event.windowID, event.event == SDL_WINDOWEVENT_ENTER);
  } else if (event.event == SDL_WINDOWEVENT_CLOSE) {
    runtime::close_after_frame();
  }
}

/// What SDL makes of a finger for the mouse, or the other way round, is made again from the take.
bool is_synthesized(const SDL_Event& event) {
  if (event.type >= SDL_MOUSEMOTION && event.type <= SDL_MOUSEBUTTONUP)
    return event.motion.which == SDL_TOUCH_MOUSEID;
  return event.type >= SDL_FINGERDOWN && event.type <= SDL_FINGERMOTION &&
         (event.tfinger.touchId == SDL_MOUSE_TOUCHID ||
          real.GetTouchDeviceType(event.tfinger.touchId) != SDL_TOUCH_DEVICE_DIRECT);
}

void capture_event(const SDL_Event& event) {
  if (is_synthesized(event)) return;
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return runtime::capture_key(event.key.windowID, event.key.keysym.scancode,
                                  event.key.state == SDL_PRESSED, event.key.repeat != 0);
    case SDL_MOUSEMOTION:
      if (runtime::mouse.relative)
        runtime::capture_movement({event.motion.xrel, event.motion.yrel});
      return runtime::capture_pointer(event.motion.windowID, {event.motion.x, event.motion.y},
                                      {event.motion.xrel, event.motion.yrel});
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      runtime::capture_pointer(event.button.windowID, {event.button.x, event.button.y});
      return runtime::capture_button(event.button.button, event.button.state == SDL_PRESSED);
    case SDL_MOUSEWHEEL:
      return runtime::capture_wheel(event.wheel.preciseX, event.wheel.preciseY);
    case SDL_FINGERDOWN:
    case SDL_FINGERUP:
    case SDL_FINGERMOTION:
      return runtime::capture_finger(event.tfinger.windowID,
                                     static_cast<runtime::FingerPhase>(event.type - SDL_FINGERDOWN),
                                     {event.tfinger.fingerId, event.tfinger.x, event.tfinger.y});
    case SDL_WINDOWEVENT:
      return capture_window_event(event.window);
    default:
      return;
  }
}

/// Whether SDL made it of a virtual joystick, as it would have of a real one.
bool is_joystick_event(const SDL_Event& event) {
  if (event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP)
    return event.cbutton.button != SDL_CONTROLLER_BUTTON_GUIDE;
  if (event.type == SDL_JOYAXISMOTION) return !runtime::is_opening_joystick();
  return event.type > SDL_JOYAXISMOTION && event.type < SDL_FINGERDOWN;
}

int filter_event(void* /*data*/, SDL_Event* event) {
  if (event != pushed_event && !is_joystick_event(*event) && !is_forced_resize(*event)) {
    if (runtime::live() && runtime::on_game_thread()) capture_event(*event);
    return 0;
  }
  event->common.timestamp = static_cast<Uint32>(ticks_at(runtime::event_time()));
  if (game_filter != nullptr && game_filter(game_filter_data, event) == 0) return 0;
  if (event->type >= SDL_JOYAXISMOTION && event->type <= SDL_JOYBUTTONUP)
    follow_guide_button(event->jbutton.which);
  return 1;
}

int push_event(SDL_Event* event) {
  const SDL_Event* outer = std::exchange(pushed_event, event);
  const int result = real.PushEvent(event);
  pushed_event = outer;
  return result;
}

Uint8 event_state(Uint32 type, int state) {
  if (type >= kDesktopTypes) return real.EventState(type, state);
  const Uint8 before = disabled_types[type] ? SDL_DISABLE : SDL_ENABLE;
  if (state != SDL_QUERY) disabled_types[type] = state == SDL_DISABLE;
  if (state == SDL_DISABLE) real.FlushEvents(type, type);
  return before;
}

/// With no `event`, the one that it finds stays in the queue.
int next_event(SDL_Event* event, int timeout_ms) {
  const auto take = [=] {
    return real.PeepEvents(event, 1, event != nullptr ? SDL_GETEVENT : SDL_PEEKEVENT,
                           SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;
  };
  return runtime::wait_for_event(timeout_ms < 0 ? kNever : milliseconds{timeout_ms}, take) ? 1 : 0;
}

}  // namespace

void take_over_events() {
  SDL_EventFilter filter = nullptr;
  real.GetEventFilter(&filter, nullptr);
  if (has_started(SDL_INIT_EVENTS) && filter != filter_event) {
    game_filter = nullptr;
    disabled_types.reset();
    real.SetEventFilter(filter_event, nullptr);  // which also empties the queue
  }
}

void pump_real_events() {
  if (runtime::on_game_thread() && has_started(SDL_INIT_VIDEO)) as_platform(real.PumpEvents);
}

void post(SDL_Event event) {
  if (event_state(event.type, SDL_QUERY) == SDL_ENABLE) push_event(&event);
}

void replace_events(Sdl& sdl, Backend& backend) {
  backend.has_event_queue = [] { return has_started(SDL_INIT_EVENTS); };
  backend.hint = real.GetHint;
  backend.read_real_devices = pump_real_events;

  sdl.PumpEvents = [] {
    runtime::pump();
    runtime::note_empty_poll();
  };
  sdl.JoystickUpdate = sdl.PumpEvents;
  sdl.GameControllerUpdate = sdl.PumpEvents;
  sdl.PollEvent = [](SDL_Event* event) { return next_event(event, 0); };
  sdl.WaitEvent = [](SDL_Event* event) { return next_event(event, -1); };
  sdl.WaitEventTimeout = next_event;
  sdl.PushEvent = push_event;
  sdl.EventState = event_state;
  sdl.SetEventFilter = [](SDL_EventFilter filter, void* data) {
    game_filter = filter;
    game_filter_data = data;
    real.FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
  };
  sdl.GetEventFilter = [](SDL_EventFilter* filter, void** data) {
    set_result(filter, game_filter);
    set_result(data, game_filter_data);
    return sdl_bool(game_filter != nullptr);
  };
  sdl.StartTextInput = [] { event_state(SDL_TEXTINPUT, SDL_ENABLE); };
  sdl.StopTextInput = [] { event_state(SDL_TEXTINPUT, SDL_DISABLE); };
  sdl.IsTextInputActive = [] { return sdl_bool(!disabled_types[SDL_TEXTINPUT]); };
}

}  // namespace retap::preload::sdl2
