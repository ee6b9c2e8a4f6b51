#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "retap/session.hpp"
#include "retap/trace.hpp"
#include "run/edited_feed.hpp"
#include "run/feed.hpp"
#include "run/game_spec.hpp"
#include "run/rate.hpp"
#include "run/schedule.hpp"
#include "trace/event.hpp"

namespace retap::inline run {

// The one run loop. The game pulls it along through a `Session`, a frame at a time:
//
//   schedule ─▶ frame times ─┐                  ┌─▶ inbox ─▶ game ─┐
//   feed ─▶ cues ─▶ sampler ─┴─▶ core ─▶ events ┴──────────────────┴─▶ frame builder ─▶ observer
//
// Nothing here starts a game or opens a file, so a shipping game can link it. games/run_game.hpp
// does.

inline constexpr std::int64_t kMaxFramesInRun = 100'000'000;

/// Plays a take up to `at`, from its last checkpoint if it has one, and at its own frames. The run
/// keeps the take's clock, and its own rate and input follow from `at`. If it has no input, the
/// take plays to its end.
struct Restore {
  std::string take;
  Micros at{};
  /// The first time in the trace. If it is empty, that follows the last checkpoint, or is `at`.
  std::optional<Micros> shown_from{};
  Rate rate{};  ///< up to `at`, for a take that has no frames
};

/// From `at` on, the frames are those that a whole run at this rate and phase would have.
struct Turn {
  Micros at{};
  Rate rate;
  Phase phase{};
};

/// How a branch differs from its trunk. It must do so in nothing before `at`: the branch is then
/// the same wherever before that it leaves the trunk, even at the very start.
struct Detour {
  Micros at{};
  std::vector<Turn> turns{};
  ChangeFeed change{};
  std::optional<Micros> length{};  ///< else the feed's `default_end`
  bool restates_values = true;     ///< all of them, in the first frame that ends from `at` on
  /// The frame after the last that ends before `at`, if that is known. It spares a guess.
  std::optional<std::int64_t> frame{};
};

struct RunSummary;

/// A run between two frames, where a branch may leave it.
class Junction {
 public:
  virtual ~Junction() = default;

  /// How far the input has been played.
  [[nodiscard]] virtual Micros reached() const = 0;
  [[nodiscard]] virtual Frame next_frame() const = 0;
  [[nodiscard]] virtual const Bindings& bindings() const = 0;

  /// Makes this run the branch.
  virtual void depart(const Detour& detour) = 0;
  /// Plays the rest of it with another instance of the game, which has loaded a checkpoint.
  virtual RunSummary finish_with(Game& game) = 0;
};

/// All that decides a run's trace, besides its feed.
struct RunSpec {
  GameSpec game;
  GameSetup setup;
  GameOptions options;
  std::shared_ptr<const Bindings> bindings;  ///< null for the game's own, or none
  /// `bindings` were the game's own once, and serve if it has none now.
  bool prefers_own_bindings = false;
  Rate rate;
  Phase phase;
  std::vector<Turn> turns;           ///< in order of time
  Sampler sampler = Sampler::timed;  ///< unless the rate has its own
  std::optional<Micros> length;      ///< else the feed's `default_end`
  std::optional<Restore> restore;
  /// If set, and true after a frame, the run ends there and its game is given no time to stop.
  const bool* abandoned = nullptr;
  std::function<void(Junction&)> before_frame;  ///< may be empty

  /// From when the run's own rate and input apply.
  [[nodiscard]] Micros start() const { return restore ? restore->at : Micros{0}; }
};

struct RunSummary {
  std::int64_t frames = 0;
  Micros length{};  ///< where the core stopped
  Micros last_frame_time{};
  Pace pace{};
  bool quit = false;  ///< the game ended the run, by choice and before its time
  std::optional<Micros> unplayed_press{};    ///< the first that it did not stay for
  std::optional<Micros> still_loading{};     ///< since when, if that is why it missed that press
  std::shared_ptr<const Bindings> bindings;  ///< those that were used; never null
  GameInfo game;
};

/// `the game quit at 2s, before the press at 3s`
std::string format_quit(const RunSummary& summary);

/// The game crashed, hung, or did not do what the run waited for. The input is not at fault, so
/// this fails a test or gives exit status 1.
class RunFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A picture that fast-forward left undrawn has turned out to matter. All frames so far are right.
class NeedsDrawing : public std::exception {};

/// What the loop offers retap's own adapters, beyond what any game gets.
class RunSession : public Session {
 public:
  /// Whether a frame that ends at this time is the last.
  virtual bool ends_by(Micros time) = 0;
  [[nodiscard]] virtual bool is_abandoned() const = 0;
  virtual void count_picture() = 0;
  /// That of the current frame.
  [[nodiscard]] virtual const Rate& rate() const = 0;
  [[nodiscard]] virtual std::optional<TakeDevice> describe(DeviceId device) const = 0;

  /// What a probe has read. If only a threshold asks for it, it stays out of the trace.
  virtual void probe_value(const std::string& name, const Value& value) = 0;
  /// Whether a value that a threshold asks for comes from the game or its bindings.
  [[nodiscard]] virtual bool reports_value(std::string_view name) const = 0;
};

/// When the frame begins that follows the one from `begin` to `end`. A game that paces itself and
/// has slept past the schedule's next frame goes on at once: waiting for another would slow it
/// down.
Micros next_frame_time(Schedule& schedule, const GameKind& game, Micros begin, Micros end);

/// Runs a game that is made already. `point` is null for a run from time 0; else the game has
/// loaded its checkpoint. Throws `Error` for bad input, and `RunFailure` for what the game did
/// wrong.
RunSummary run_loop(const RunSpec& spec, Game& game, Feed& feed, RestorePoint* point,
                    const FrameObserver& observer, const Detour* detour = nullptr);

/// The same, for a person at play.
RunSummary run_live(RunSpec spec, Game& game, LiveFeed& feed, const FrameObserver& observer);

/// A take's bindings start with this if they were the game's own, and not a file of the user's.
inline constexpr std::string_view kOwnBindingsMark = "# The game's own.\n";

}  // namespace retap::inline run
