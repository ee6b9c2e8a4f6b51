#include "time/timeline.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "libc/callers.hpp"
#include "link/link.hpp"
#include "time/alarms.hpp"
#include "time/workers.hpp"

namespace retap::preload::timeline {
namespace {

using namespace std::chrono_literals;

/// A frame that lasts this long with no present ends anyway, and the game is idle: frames then
/// follow the schedule, each with the last picture, and do not move the game's clock.
constexpr Micros kLongestFrame = 250ms;

// So many reads of the clock, with no sleep or present between them, are taken for a busy wait.
constexpr int kReadsBeforeSpin = 1000;
constexpr int kReadsPerSpinStep = 100;
constexpr int kReadsPerEmptyPoll = 20;
constexpr Micros kSpinStep = 100us;
/// Longer, since each step of such a loop asks retap for input.
constexpr Micros kPollingStep = 1ms;

std::atomic<Micros> run_time{};
std::atomic<Micros> lead_in{};
Micros frame_time{};
int reads = 0;
std::atomic<bool> started = false;
bool advancing = false;
bool idle = false;
bool closing = false;

/// When the game last presented or read its events. If the run ends while it does neither, its
/// clock goes on alone until it does one, or counts as frozen.
Micros last_sign_of_life{};
bool has_presented = false;  ///< until then, retap itself says how long it may take
bool over = false;

void end_frame(Micros end) {
  if (closing) {
    link::leave();
  }
  const std::optional<Micros> next = link::next_frame(end);
  over = !next;
  frame_time = next.value_or(frame_time);
}

void move_to(Micros time) {
  if (const Micros limit = link::setup().frozen_after;
      has_presented && time - last_sign_of_life > limit) {
    link::fail("froze at " + format_time(last_sign_of_life) +
               ": it neither presented nor read its "
               "events for the next " +
               format_time(limit) + " of its clock");
  }
  if (!idle && time - frame_time > kLongestFrame) {
    idle = true;
    end_frame(frame_time + kLongestFrame);
  }
  while (idle && !over && time > frame_time) {
    end_frame(frame_time);
  }
  run_time = std::max(now(), time);
}

void advance_to(Micros time) {
  advancing = true;
  workers::settle();
  for (Micros due = next_alarm(); due <= time; due = next_alarm()) {
    move_to(due);
    ring_alarm(due);
    workers::settle();
  }
  move_to(time);
  advancing = false;
}

void advance_by(Micros span) {
  if (started) {
    advance_to(now() + span);
  } else {
    lead_in = lead_in.load() + span;
  }
}

void count_reads(int count, Micros step) {
  if (!can_advance()) return;
  reads += count;
  if (reads >= kReadsBeforeSpin) {
    reads -= kReadsPerSpinStep;
    advance_by(step);
  }
}

void sleep_on_the_wall_clock(Micros span) {
  const PlatformCall platform;
  std::this_thread::sleep_for(span);
}

}  // namespace

void start() {
  if (started) return;
  link::connect();
  frame_time = link::next_frame(std::nullopt).value_or(Micros{});
  run_time = frame_time;
  started = true;
}

Micros now() { return run_time; }

Micros horizon() { return std::max(now(), frame_time); }

Micros elapsed() { return now() + lead_in.load(); }

Micros read() {
  count_reads(1, kSpinStep);
  return elapsed();
}

void note_empty_poll() { count_reads(kReadsPerEmptyPoll, kPollingStep); }

void note_sign_of_life() {
  if (over) link::end_process();
  last_sign_of_life = horizon();
}

bool can_advance() { return on_game_thread() && !advancing; }

void sleep_for(Micros span) {
  if (!on_game_thread()) {
    started ? workers::sleep_for(span) : sleep_on_the_wall_clock(span);
    return;
  }
  if (!started) {
    sleep_on_the_wall_clock(span);  // a launcher may be waiting for something real
  }
  note_wait(span);
}

void note_wait(Micros span) {
  if (span <= 0us) {
    note_empty_poll();
  } else if (can_advance()) {
    reads = 0;
    advance_by(span);
  }
}

void go_idle() {
  if (can_advance() && !idle) {
    idle = true;
    if (now() > frame_time) {
      end_frame(now());
    }
  }
}

void present() {
  has_presented = true;
  note_sign_of_life();
  idle = false;
  reads = 0;
  advancing = true;
  workers::settle();  // so that what they print is this frame's
  end_frame(std::max(now(), frame_time));
  note_sign_of_life();
  advance_to(frame_time);
}

void close_after_frame() { closing = true; }

Micros wall_time() {
  const PlatformCall platform;
  return std::chrono::duration_cast<Micros>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace retap::preload::timeline
