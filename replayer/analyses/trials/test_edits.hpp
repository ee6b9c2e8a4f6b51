#pragma once

#include <optional>
#include <string>
#include <vector>

#include "script/script.hpp"

// A test's lines and times, as analyses edit them. Times that hang on a `wait` or a frame stay
// as they are.

namespace retap::inline analyses {

/// Null for a line of another kind.
InputStep* input_of(TimedLine& line);
const InputStep* input_of(const TimedLine& line);

PressStep* press_of(TimedLine& line);
const PressStep* press_of(const TimedLine& line);

/// What the line presses or moves: `pad.a`, `action:jump`, `"text"` or `mouse`. Else empty.
std::string target_of(const TimedLine& line);

/// How long each of its taps lasts. Empty for another line, and for taps that last some frames.
std::optional<Micros> tap_length(const TimedLine& line);
void set_tap_length(TimedLine& line, Micros length);

bool is_press_line(const TimedLine& line);
bool is_wait(const TimedLine& line);
bool is_play(const TimedLine& line);

/// Whether some input has its time from a wait or a frame, so that only a run can tell its end.
bool has_open_end(const ScriptTest& test);

/// Turns each `press` and the `release` that follows it into one `tap`.
void fold_taps(std::vector<TimedLine>& lines);

/// Moves a line, and the end of its autofire.
void shift_input(TimedLine& line, Micros by);

/// Moves a line, and with it a `wait` that counts from it.
void shift_line(std::vector<TimedLine>& lines, std::size_t index, Micros by);

/// Puts the lines in time order, unless a `wait` or a frame gives one its time.
void sort_lines(std::vector<TimedLine>& lines);

/// The times at which the test looks at the run, in order: those of its expectations and waits.
std::vector<Micros> watched_times(const ScriptTest& test);

/// Whether a line or an expectation counts from this wait.
bool uses_anchor(const ScriptTest& test, const std::string& name);

/// Whether the test names a frame or a step, which would not move with the times.
bool counts_frames(const ScriptTest& test);

/// The longest time between two frames at any of the rates; a guess for `recorded`.
Micros longest_frame(const TestSettings& settings);

/// The first half of an `each` or a `latency`, and how long it may wait for the second.
struct AwaitedAnswer {
  EventPattern event;
  Delay limit;
};

/// Empty unless each such event is judged by itself, against an upper limit.
std::optional<AwaitedAnswer> question_of(const Claim& claim);

/// Takes a span out of the test's time. What follows it comes that much sooner, and what lay in it
/// comes at `from`.
void cut_time(ScriptTest& test, Micros from, Micros to);

/// These leave out the input before a time, and from a time on. The rest keeps its times.
void drop_before(ScriptTest& test, Micros time);
void drop_from(ScriptTest& test, Micros time);

/// Adds a `declare` for each name that the test looks for.
void declare_names(ScriptTest& test);

/// The test as `format_script` writes it, for a file at `path`, and as that reads.
ScriptTest read_back(const ScriptTest& test, const std::string& path);

}  // namespace retap::inline analyses
