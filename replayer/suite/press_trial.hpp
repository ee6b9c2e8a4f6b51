#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "feeds/take_feed.hpp"
#include "games/trunk.hpp"

// What a press does is the difference between the branch with it and the branch without it. That
// needs no help from the game.

namespace retap::inline suite {

/// A press of a trunk, and where branches that ask about it leave.
struct TrunkPress {
  Stroke stroke;
  EventId id = EventId::none;
  Micros release_before = -kNever;  ///< of the same control, as is the next
  Micros press_after = kNever;
  bool while_loading = false;
  Micros leaves_at{};
  std::optional<std::int64_t> leaves_before_frame{};

  [[nodiscard]] std::string name() const { return control_name(stroke.control); }
  [[nodiscard]] bool is(const TraceEvent& event) const {
    return is_press(event) && event.time == stroke.press && event.type.control == stroke.control;
  }
  /// With the trunk's own frames, unless `turn` gives others.
  [[nodiscard]] Detour detour(std::optional<Turn> turn = {}) const;
};

/// How long before a press the frames must change for it to meet a whole frame of the new rate.
inline Micros lead_for(Micros slowest_frame) {
  return std::max<Micros>(2 * slowest_frame, std::chrono::milliseconds(50));
}

/// Lists the presses of a run as its frames stream by.
class PressFinder {
 public:
  /// Branches leave `lead` before each press, and a frame at least; but not before `start`.
  PressFinder(Micros lead, Micros start) : lead_(lead), junctions_{{start, std::nullopt}} {}

  void add(const TraceFrame& frame);
  [[nodiscard]] const std::vector<TrunkPress>& presses() const { return presses_; }

 private:
  Micros lead_;
  std::deque<std::pair<Micros, std::optional<std::int64_t>>> junctions_;
  std::vector<TrunkPress> presses_;
  std::map<std::string, std::size_t> latest_;  ///< of each control
};

/// Its hash; null if it is that of the last frame which had one.
const Value* picture_in(const TraceFrame& frame);

/// Two branches in step: one with a press, and one without it.
class PressTrial {
 public:
  /// `detour` gives the branch with the press.
  PressTrial(Trunk& trunk, const Detour& detour, const Stroke& stroke);

  /// False once both are over. Throws `RunFailure` if the game breaks with the press.
  bool play(Leg leg);

  /// Plays on until a picture differs, and gives the place of that frame; or until `until`, or
  /// until `is_enough` says so. It looks at each frame, or at one in each `spacing`. `frame` is
  /// about how long one takes. Throws `Unsteady` if a picture differs before the press.
  std::optional<std::size_t> find_picture(Micros frame, Micros until, Micros spacing = {},
                                          const std::function<bool()>& is_enough = {});

  [[nodiscard]] const std::vector<TraceFrame>& with() const { return with_; }
  [[nodiscard]] const std::vector<TraceFrame>& without() const { return without_; }
  /// Of the later of the two last frames.
  [[nodiscard]] Micros time() const;

 private:
  Stroke stroke_;
  Branch pressed_;
  Branch unpressed_;
  std::vector<TraceFrame> with_;
  std::vector<TraceFrame> without_;
  std::size_t same_pictures_ = 0;
};

/// The game does not repeat itself, so that no difference can be put down to a press.
class Unsteady : public RunFailure {
 public:
  explicit Unsteady(std::int64_t frame);
};

/// The input's own frames if it is a play that has them, and else `otherwise`.
Rate trunk_rate(const Replay& replay, const Rate& otherwise);

}  // namespace retap::inline suite
