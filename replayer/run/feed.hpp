#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/take_header.hpp"
#include "retap/bindings.hpp"
#include "retap/command.hpp"
#include "retap/error.hpp"
#include "retap/game.hpp"
#include "retap/input.hpp"
#include "retap/output.hpp"
#include "retap/sample.hpp"
#include "retap/session.hpp"
#include "retap/time.hpp"
#include "retap/trace.hpp"

namespace retap::inline run {

struct PlacedCommand {
  Command command;
  Place place;  ///< blamed if the core refuses it
  /// A take's commands may not fit the bindings that it is played with.
  bool may_be_refused = false;
};

/// A sample, or else a command or a pause at `sample.time`.
struct Cue {
  Sample sample;
  std::shared_ptr<const PlacedCommand> command{};
  /// The feed makes its next samples when this is popped, and the core has then had all before it.
  bool is_pause = false;
};

/// What a take says of one of a run's devices.
struct TakeDevice {
  Device device;
  std::vector<Channel> channels;
};

/// Empty if the header does not list it.
std::optional<TakeDevice> find_take_device(const TakeHeader& header, DeviceId id);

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

  /// For a device whose samples it has given. Empty unless they came from a take.
  [[nodiscard]] virtual std::optional<TakeDevice> describe(DeviceId /*device*/) const {
    return std::nullopt;
  }

  /// Called before the first `peek`, with the bindings that the run uses.
  virtual void on_start(const Bindings& /*bindings*/) {}

  /// The game marked a sync point at `time`. Cues that this moves to `time` still apply before it.
  virtual void on_sync(std::string_view /*name*/, Micros /*time*/) {}

  /// Before any of the frame's input is taken. `core` is the run's own, and lasts as long.
  virtual void on_frame_begin(const Frame& /*frame*/, const Input& /*core*/) {}

  /// Sees each frame as it ends. May throw `RunFailure`.
  virtual void on_frame(const TraceFrame& /*frame*/) {}

  /// The run ended at `time`. May throw `RunFailure` for something that never came.
  virtual void on_end(Micros /*time*/) {}
};

/// Gives a run's input from its start, each time anew.
using MakeFeed = std::function<std::shared_ptr<Feed>()>;

inline constexpr Micros kRunTail{1'000'000};

/// Keyboards merge, and so do mice, so an event of theirs names no one device.
inline bool devices_merge(DeviceKind kind) {
  return kind == DeviceKind::key || kind == DeviceKind::mouse;
}

/// Whether the sample is of one of the control's parts.
inline bool is_sample_of(const ControlRef& control, const Sample& sample) {
  return sample.control != Control::none && std::ranges::count(control.parts, sample.control) > 0 &&
         (devices_merge(sample.device.kind) || sample.device == control.device);
}

/// What a game saved, and how far it had pulled its input by then.
struct Checkpoint {
  Micros pulled{};
  std::string bytes;
};

/// As a take keeps one that was made at `time`: how long before that `pulled` was, in decimal
/// microseconds, then a line feed and the bytes.
std::string format_checkpoint(const Checkpoint& checkpoint, Micros time);
std::optional<Checkpoint> parse_checkpoint(std::string_view text, Micros time);

/// The feed of a person at play. It gives the frames their times, as the rate `recorded` does, and
/// is told all that a take needs.
class LiveFeed : public Feed {
 public:
  virtual void on_game(const GameInfo& game) = 0;

  /// The game wants the input up to `time`: returns once the wall clock has reached it.
  virtual void wait_until(Micros time) = 0;

  virtual void capture(const Sample& sample) = 0;
  virtual void on_bookmark(std::string_view note, Micros time) = 0;
  virtual void on_command(const Command& command, Micros time) = 0;

  /// `device` is the player's, if they have one. False if it cannot do this.
  virtual bool on_output(const Output& output, std::optional<DeviceId> device, Micros time) = 0;

  [[nodiscard]] virtual bool wants_checkpoint(Micros time) const = 0;
  virtual void on_checkpoint(const std::optional<Checkpoint>& checkpoint, Micros time) = 0;
};

/// All that it takes to start a run from a take's checkpoint.
struct RestorePoint {
  Micros time{};
  Checkpoint checkpoint;
  std::int64_t frames_lost = 0;   ///< before the history's first
  std::vector<Micros> syncs;      ///< before the checkpoint
  std::unique_ptr<Feed> history;  ///< the take up to the checkpoint, to rebuild the core from
};

}  // namespace retap::inline run
