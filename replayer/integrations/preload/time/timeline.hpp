#pragma once

#include "retap/time.hpp"

/// The game's clock, and its frames. Only the game's thread moves them.
namespace retap::preload::timeline {

/// Connects and begins frame 0, the first time.
void start();

/// The run's time.
Micros now();
/// How far the run has got: `now`, or the current frame's time if the game is idle.
Micros horizon();
/// What the game's clocks show: `now`, and the time that it spent before `start`.
Micros elapsed();
/// For a reader of the clock: `elapsed`. A loop that does nothing but read it moves it.
Micros read();
/// The game asked for input and there was none. A loop of these moves the clock too.
void note_empty_poll();

/// The game reads its events, so it is not frozen.
void note_sign_of_life();

/// Whether the caller can move the clock: it is on the game's thread, and in no timer or audio
/// callback.
bool can_advance();

/// On another thread, this waits until the game's thread has moved the clock that far.
void sleep_for(Micros span);
/// The game has really waited this long, for something that did not come.
void note_wait(Micros span);

/// The game waits for input with no limit, so frames go on without it until it presents.
void go_idle();
/// Ends the frame, and moves the clock to the next.
void present();
/// Ends the process at the end of this frame.
void close_after_frame();

/// The monotonic clock of the real world.
Micros wall_time();

}  // namespace retap::preload::timeline
