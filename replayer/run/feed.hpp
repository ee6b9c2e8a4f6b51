#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "retap/command.hpp"
#include "retap/error.hpp"
#include "retap/sample.hpp"
#include "retap/trace.hpp"

namespace retap {

struct Bindings;

struct PlacedCommand {
  Command command;
  Place place;  ///< blamed if the core refuses it
  bool may_be_refused =
      false;  ///< a take's commands may not fit the bindings that it is played with
};

/// A sample, or a command at `sample.time`.
struct Cue {
  Sample sample;
  std::shared_ptr<const PlacedCommand> command{};
};

/// The input of one run, as a stream that may depend on the run so far.
class Feed {
 public:
  virtual ~Feed() = default;

  /// The earliest cue that is known now, or null. At one instant, samples come before commands.
  /// Valid until the next call on this feed.
  virtual const Cue* peek() = 0;
  virtual void pop() = 0;

  /// A short cut, after `peek`: pops some of the next samples, none of them later than `last`.
  /// It may give none, whatever is next. Valid until the next call on this feed.
  virtual std::span<const Sample> pop_samples(Micros /*last*/) { return {}; }

  /// Whether cues are held back until the game does something, so that the run must go on.
  [[nodiscard]] virtual bool waiting() { return false; }

  /// For the rate `recorded`: takes the next frame mark, if there is one.
  virtual std::optional<Micros> next_frame_mark() { return std::nullopt; }

  /// Once `peek` gives null and nothing is waited for: when a run with no stated length ends.
  /// That is `kRunTail` after the last sample, command or frame mark.
  [[nodiscard]] virtual Micros default_end() = 0;

  /// Called before the first `peek`, with the bindings that the run uses.
  virtual void on_start(const Bindings& /*bindings*/) {}

  /// The game marked a sync point at `time`. Cues that this moves to `time` still apply before it.
  virtual void on_sync(std::string_view /*name*/, Micros /*time*/) {}

  /// Sees each frame as it ends. May throw `RunFailure`.
  virtual void on_frame(const TraceFrame& /*frame*/) {}

  /// The run ended at `time`. May throw `RunFailure` for something that never came.
  virtual void on_end(Micros /*time*/) {}
};

inline constexpr Micros kRunTail{1'000'000};

}  // namespace retap
