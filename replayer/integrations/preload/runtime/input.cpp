// The way of input, which is the same in a play and in its replay:
//
//   real devices ─▶ capture_… ─▶ retap ─▶ inbox ─▶ pump ─▶ each device's state ─▶ events
//   (in a live run only)
//
// The inbox is filled when the game looks for input, once for each time of its clock. `pump` then
// applies the samples that the clock has reached.

#include <strings.h>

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

bool pumping = false;
thread_local std::optional<Micros> sample_time;

std::vector<Sample> take_due_samples() {
  pending_samples();
  std::vector<Sample>& waiting = singleton<Inbox>().samples;
  const auto later =
      std::ranges::find_if(waiting, [](const Sample& sample) { return sample.time > now(); });
  std::vector<Sample> due(waiting.begin(), later);
  waiting.erase(waiting.begin(), later);
  return due;
}

void apply_to_pointer(const Sample& sample) {
  if (sample.control == Control::pointer_window || sample.control == Control::pointer_focus)
    return apply_to_windows(sample);
  if (sample.kind != SampleKind::value || is_finger(sample.control)) apply_to_screen(sample);
  apply_to_mouse(sample);
}

/// `next` is the sample after it, if that is of the same report.
void apply_sample(const Sample& sample, const Sample* next) {
  if (sample.kind == SampleKind::blur || sample.kind == SampleKind::focus) {
    return set_focus(sample.kind == SampleKind::focus);
  }
  switch (sample.device.kind) {
    case DeviceKind::key:
      return apply_to_keyboard(sample);
    case DeviceKind::mouse:
      return apply_to_mouse(sample);
    case DeviceKind::pointer:
      return apply_to_pointer(sample);
    case DeviceKind::pad:
    case DeviceKind::joy:
      return apply_to_joystick(sample, next);
  }
}

}  // namespace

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
  release_held_back_samples();
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    report_sensors(sample->time);
    const EventTime time(sample->time);
    const auto next = sample + 1;
    const bool ends_report =
        next == samples.end() || next->time != sample->time ||
        (next->device != sample->device && next->control != Control::pointer_window);
    apply_sample(*sample, ends_report ? nullptr : &*next);
    if (ends_report) {
      flush_mouse_motion();
      flush_fingers();
    }
  }
  report_sensors(now() + Micros{1});
  complete_joystick_updates();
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

EventTime::EventTime(Micros time) : outer_(std::exchange(sample_time, time)) {}
EventTime::~EventTime() { sample_time = outer_; }

const DeviceDescription& description_of(DeviceId device) {
  auto& known = singleton<std::map<DeviceId, DeviceDescription>>();
  const auto found = known.find(device);
  return found != known.end() ? found->second : known[device] = link::describe(device);
}

bool is_hint_on(const char* value, bool otherwise) {
  if (value == nullptr || *value == '\0') return otherwise;
  return *value != '0' && strcasecmp(value, "false") != 0;
}

}  // namespace retap::preload::runtime
