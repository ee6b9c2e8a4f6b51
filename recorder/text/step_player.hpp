#pragma once

#include <deque>
#include <map>
#include <queue>
#include <set>

#include "text/input_step.hpp"

namespace retap::inline take {

/// Plays steps as samples in time order, making those of a long move only as they are needed.
/// At one instant, samples come in the order in which their steps began, and then were added.
///
/// A step waits in `upcoming_` until its time. It then becomes an entry of `pending_` for each
/// button or axis that it moves. A long move puts its entry back for each millisecond, until it
/// arrives or a later move of the same axis supersedes it.
class StepPlayer {
 public:
  /// `time` is not earlier than the last sample that was popped.
  void add(Micros time, const InputStep& step);

  /// The next sample, or null. Valid until the next `add` or `pop`.
  const Sample* peek();
  void pop();

  /// Which step the sample from `peek` is of, counting from 0 in the order of `add`.
  [[nodiscard]] std::size_t next_step() const { return pending_.top().begun.second; }

 private:
  /// A time, then the step's number.
  using StepOrder = std::pair<Micros, std::uint64_t>;

  /// What is left of a step, for one button or axis.
  struct Pending {
    Sample sample;  ///< due at its `time`; for a long move, `value` is the target
    StepOrder begun;
    int part = 0;
    Micros duration{};               ///< of a long move
    std::optional<Fixed> from{};     ///< where a long move began, once it has
    std::optional<Sector> sector{};  ///< that is pressed or let go
    bool releases = false;
    bool yields = true;    ///< to a move that begins later
    bool is_side = false;  ///< one of the four buttons of a d-pad's `sector`

    /// The order of a priority queue, whose top is what comes first.
    bool operator<(const Pending& other) const;
  };

  struct Axis {
    Fixed position;
    std::optional<Sector> sector;  ///< that put it there
    std::set<StepOrder> moves;     ///< when each began
  };

  /// One that has not begun. A long script has many, and a `Pending` for each part is far larger.
  struct Upcoming {
    StepOrder begun;
    InputStep step;

    bool operator<(const Upcoming& other) const { return begun > other.begun; }
  };

  void begin(const Upcoming& upcoming);
  void add_parts(Pending pending, const ControlRef& control, const std::array<Fixed, 4>& values);
  Axis* axis_of(const Sample& sample);
  void add_press(Pending pending, const ControlRef& control);
  void add_release(Pending pending, const ControlRef& control);
  bool is_superseded(const Pending& pending);
  [[nodiscard]] bool leaves_side_as_it_is(const Pending& pending) const;
  void note_side(const Pending& pending);

  std::priority_queue<Upcoming, std::deque<Upcoming>> upcoming_;
  std::priority_queue<Pending> pending_;
  std::map<std::pair<DeviceId, Control>, Axis> axes_;
  std::map<std::pair<DeviceId, Control>, Sector> sides_;  ///< that a d-pad's sector holds down
  std::uint64_t steps_ = 0;
  Sample next_;
};

}  // namespace retap::inline take
