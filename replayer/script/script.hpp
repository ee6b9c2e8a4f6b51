#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "run/run.hpp"
#include "script/expectation.hpp"
#include "text/input_step.hpp"

// A script as plain data, which analyses may edit. Its paths start from the current folder.
namespace retap::inline script {

inline constexpr std::int64_t kMaxRunsInTest = 100'000;

struct PlayStep {
  std::string path;
  Micros from{};
  std::optional<Micros> to{};
  std::string map{};
};

struct WaitStep {
  std::variant<EventPattern, Condition> awaited;
  Micros within{};
  std::string name;
};

/// From the top left of the game's window.
struct Pixel {
  std::int32_t x = 0;
  std::int32_t y = 0;
};

/// As in `action:jump@2`, or with an axis's direction, `action:move:left`.
struct ActionName {
  std::string name;
  int player = 1;
};

struct TypedText {
  std::string text;
};

/// A press that needs more than an `InputStep`: an action, text, a pixel, frames or autofire.
struct PressStep {
  InputVerb verb = InputVerb::tap;  ///< or `press`, or `release`
  std::variant<ControlRef, ActionName, TypedText> target{};
  std::optional<Pixel> pixel{};   ///< where the mouse goes first
  Delay hold{};                   ///< of each tap
  Delay every{};                  ///< from one tap or character to the next; 0 for a single tap
  std::optional<Moment> until{};  ///< of autofire
};

/// `move mouse to X Y`
struct PointStep {
  Pixel to;
  Micros duration{};
};

/// An `at` line, or a `wait`, which begins at `at`.
struct TimedLine {
  Moment at;
  std::variant<InputStep, Command, PlayStep, WaitStep, PressStep, PointStep> step;
  SourceLine source{};
};

/// The lines that settings came from, for messages.
struct SettingSources {
  SourceLine game{};
  SourceLine bindings{};
  SourceLine length{};
  SourceLine restore{};
  SourceLine xfail{};
  SourceLine sweep{};                  ///< the later of `rates` and `phases`
  std::vector<Place> game_settings{};  ///< of each `set`
};

struct TestSettings {
  GameSpec game{};
  std::string bindings{};  ///< a path; empty for those of the take or the game
  Settings game_settings{};
  std::optional<std::int64_t> seed{};  ///< in place of the take's or the fixed one
  std::vector<Rate> rates{Rate{}};
  int phases = 1;
  Sampler sampler = Sampler::timed;
  std::vector<std::string> declared{};
  std::optional<Micros> length{};
  std::optional<Restore> restore{};
  bool allow_gaps = false;
  std::optional<std::string> xfail{};
  std::optional<Turn> turn{};  ///< in every run; only an analysis gives one
  SettingSources sources{};
};

/// One test, with the settings that it shares with the rest of its script already applied.
struct ScriptTest {
  std::string name;
  TestSettings settings{};
  std::vector<TimedLine> lines{};  ///< in file order, which need not be time order
  std::vector<Expectation> expectations{};
  SourceLine source{};  ///< the `test` line; a snapshot is kept beside its file
};

struct Script {
  std::string path;
  std::vector<ScriptTest> tests{};
  std::vector<std::string> includes{};  ///< every file that `include` read
};

inline bool has_snapshot(const ScriptTest& test) {
  return std::ranges::any_of(test.expectations, is_snapshot);
}

/// One run of a test.
struct RunCase {
  Rate rate;
  Phase phase;
};

/// Every rate at every phase, in the order of running. `recorded` has one phase.
std::vector<RunCase> cases_of(const TestSettings& settings);

/// How many that would be. Throws `Error`, at `place`, past `kMaxRunsInTest`.
std::int64_t count_runs(std::span<const Rate> rates, int phases, const Place& place = {});

/// Whether these give the same run in this test: `30hz` is `30hz/timed` under `sampler timed`.
bool same_rate(const TestSettings& settings, Rate one, Rate other);

/// Whether the rate is one of `rates`; any rate is, if there are none.
bool among_rates(const TestSettings& settings, const std::vector<Rate>& rates, const Rate& rate);

/// `30hz`, or `30hz, phase 3/8`.
std::string format_case(const RunCase& run);

/// What `at +D` and a `wait` count from in a test's first line.
Moment first_moment(const TestSettings& settings);
/// What they count from after this line.
Moment moment_after(const TimedLine& line);

/// When a tap lets go or a move arrives. For other lines, their time. It counts from the line's
/// anchor, and leaves out what only a run can tell: frames, and an action's gesture.
Micros end_of(const TimedLine& line);

/// How many taps or characters the line has. Empty where only a run can tell.
std::optional<std::int64_t> count_taps(const PressStep& press, const Moment& at);

/// The times that the line names: its own, and the end of its autofire.
std::vector<Moment> times_of(const TimedLine& line);

/// Whether the times of its input depend on the run: on a wait, or on the frames.
bool follows_run(const TimedLine& line);

/// What a `wait` line names. Nothing for any other.
Mentions mentions_of(const TimedLine& line);

}  // namespace retap::inline script
