#include "input/events.hpp"

#include <algorithm>
#include <bitset>
#include <optional>
#include <utility>

#include "input/capture.hpp"
#include "input/inbox.hpp"
#include "input/joysticks.hpp"
#include "input/keyboard.hpp"
#include "input/mouse.hpp"
#include "input/sensors.hpp"
#include "libc/callers.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"
#include "sdl/timers.hpp"
#include "time/timeline.hpp"
#include "video/windows.hpp"

namespace retap::preload {
namespace {

using std::chrono::milliseconds;

SDL_EventFilter game_filter = nullptr;
void* game_filter_data = nullptr;
bool focused = true;
bool pumping = false;

/// SDL itself must go on making these types for the recording, whatever the game disables.
constexpr Uint32 kDesktopTypes = SDL_JOYAXISMOTION;
std::bitset<kDesktopTypes> disabled;

/// The event that this thread is pushing, for the game or for this library.
thread_local const SDL_Event* pushed = nullptr;
thread_local std::optional<Micros> sample_time;

/// SDL makes these itself, from the virtual joysticks.
bool is_joystick_event(const SDL_Event& event) {
  return event.type >= SDL_JOYAXISMOTION && event.type < SDL_FINGERDOWN;
}

int filter_event(void* /*data*/, SDL_Event* event) {
  if (event != pushed && !is_joystick_event(*event) && !is_forced_resize(*event)) {
    capture(*event);
    return 0;
  }
  event->common.timestamp = ticks_at(sample_time.value_or(timeline::now()));
  return game_filter != nullptr ? game_filter(game_filter_data, event) : 1;
}

int push(SDL_Event* event) {
  const SDL_Event* outer = std::exchange(pushed, event);
  const int result = real.PushEvent(event);
  pushed = outer;
  return result;
}

Uint8 event_state(Uint32 type, int state) {
  if (type >= kDesktopTypes) {
    return real.EventState(type, state);
  }
  const Uint8 before = disabled[type] ? SDL_DISABLE : SDL_ENABLE;
  if (state != SDL_QUERY) {
    disabled[type] = state == SDL_DISABLE;
  }
  if (state == SDL_DISABLE) {
    real.FlushEvents(type, type);
  }
  return before;
}

void set_focus(bool gained) {
  if (std::exchange(focused, gained) == gained) {
    return;
  }
  if (!gained) {
    release_keys();
    release_mouse_buttons();
  }
  show_joysticks_focus();
  post_window_event(main_window(),
                    gained ? SDL_WINDOWEVENT_FOCUS_GAINED : SDL_WINDOWEVENT_FOCUS_LOST);
}

void apply(const Sample& sample) {
  if (sample.kind == SampleKind::blur || sample.kind == SampleKind::focus) {
    set_focus(sample.kind == SampleKind::focus);
    return;
  }
  switch (sample.device.kind) {
    case DeviceKind::key:
      apply_to_keyboard(sample);
      break;
    case DeviceKind::mouse:
    case DeviceKind::pointer:
      apply_to_mouse(sample);
      break;
    case DeviceKind::pad:
    case DeviceKind::joy:
      apply_to_joystick(sample);
      apply_to_sensors(sample);
      break;
  }
}

bool take_event(SDL_Event* event) {
  return real.PeepEvents(event, 1, event != nullptr ? SDL_GETEVENT : SDL_PEEKEVENT, SDL_FIRSTEVENT,
                         SDL_LASTEVENT) > 0;
}

int wait_for_event(SDL_Event* event, int limit_ms) {
  const Micros deadline = limit_ms < 0 ? kNever : timeline::now() + milliseconds{limit_ms};
  for (pump(); !take_event(event); pump()) {
    const bool in_callback = on_game_thread() && !timeline::can_advance();
    if (timeline::now() >= deadline || in_callback) {
      return 0;
    }
    if (limit_ms < 0) {
      timeline::go_idle();
    }
    timeline::sleep_for(milliseconds{1});
  }
  return 1;
}

int poll_event(SDL_Event* event) {
  const int found = wait_for_event(event, 0);
  if (found == 0) {
    timeline::note_empty_poll();
  }
  return found;
}

}  // namespace

void take_over_events() {
  SDL_EventFilter filter = nullptr;
  real.GetEventFilter(&filter, nullptr);
  if (real.WasInit(SDL_INIT_EVENTS) != 0 && filter != filter_event) {
    game_filter = nullptr;
    disabled.reset();
    real.SetEventFilter(filter_event, nullptr);  // which also empties the queue
  }
}

void post(SDL_Event event) {
  if (event_state(event.type, SDL_QUERY) == SDL_ENABLE) {
    push(&event);
  }
}

void pump() {
  if (!timeline::can_advance() || real.WasInit(SDL_INIT_EVENTS) == 0 || pumping) {
    return;
  }
  timeline::note_sign_of_life();
  pumping = true;
  const std::vector<Sample> samples = take_samples();
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    sample_time = sample->time;
    apply(*sample);
    const auto next = sample + 1;
    if (next == samples.end() || next->time != sample->time || next->device != sample->device) {
      post_mouse_motion();
      post_sensor_readings();
    }
  }
  sample_time.reset();
  pumping = false;
}

bool has_focus() { return focused; }

void replace_events(Sdl& sdl) {
  if (link::setup().live) {
    link::while_waiting(pump_real_events);
  }
  sdl.PumpEvents = [] {
    pump();
    timeline::note_empty_poll();
  };
  sdl.JoystickUpdate = sdl.PumpEvents;
  sdl.GameControllerUpdate = sdl.PumpEvents;
  sdl.PollEvent = poll_event;
  sdl.WaitEvent = [](SDL_Event* event) { return wait_for_event(event, -1); };
  sdl.WaitEventTimeout = [](SDL_Event* event, int limit_ms) {
    return limit_ms == 0 ? poll_event(event) : wait_for_event(event, limit_ms);
  };
  sdl.PushEvent = push;
  sdl.EventState = event_state;
  sdl.SetEventFilter = [](SDL_EventFilter filter, void* data) {
    game_filter = filter;
    game_filter_data = data;
    real.FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
  };
  sdl.GetEventFilter = [](SDL_EventFilter* filter, void** data) {
    give(filter, game_filter);
    give(data, game_filter_data);
    return sdl_bool(game_filter != nullptr);
  };
  sdl.StartTextInput = [] { event_state(SDL_TEXTINPUT, SDL_ENABLE); };
  sdl.StopTextInput = [] { event_state(SDL_TEXTINPUT, SDL_DISABLE); };
  sdl.IsTextInputActive = [] { return sdl_bool(!disabled[SDL_TEXTINPUT]); };
}

}  // namespace retap::preload
