#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <span>
#include <string>

#include "base/quoting.hpp"
#include "retap/sample.hpp"

namespace retap {

enum class InputVerb : std::uint8_t {
  press,
  release,
  tap,
  repeat,
  move_to,
  move_by,
  plug,
  unplug,
  battery,
  blur,
  focus
};

/// What follows `at TIME` on a line of input.
struct InputStep {
  InputVerb verb = InputVerb::press;
  ControlRef control{};            ///< for a device's verbs, only `control.device`
  std::array<Fixed, 4> amounts{};  ///< where to, how far, or the battery's percent
  Micros duration{};               ///< a tap's `for`, a move's `over`

  friend bool operator==(const InputStep&, const InputStep&) = default;
};

/// Empty if the first word is no verb of input. Throws `Error`, with no place, if the rest is
/// wrong.
std::optional<InputStep> parse_input_step(std::span<const Word> words);
std::string format_input_step(const InputStep& step);

/// Plays steps as samples in time order, making those of a long move only as they are needed.
/// At one instant, samples come in the order in which their steps began, and then were added.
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
  using Turn = std::pair<Micros, std::uint64_t>;

  /// What is left of a step, for one button or axis.
  struct Pending {
    Sample sample;  ///< due at its `time`; for a long move, `value` is the target
    Turn begun;
    int part = 0;
    Micros duration{};               ///< of a long move
    std::optional<Fixed> from{};     ///< where a long move began, once it has
    std::optional<Sector> sector{};  ///< that is pressed or let go
    bool lets_go = false;
    bool yields = true;  ///< to a move that begins later

    /// The order of a priority queue, whose top is what comes first.
    bool operator<(const Pending& other) const;
  };

  struct Axis {
    Fixed position;
    std::optional<Sector> sector;  ///< that put it there
    std::set<Turn> moves;          ///< when each began
  };

  /// One that has not begun. A long script has many, and a `Pending` for each part is far larger.
  struct Upcoming {
    Turn begun;
    InputStep step;

    bool operator<(const Upcoming& other) const { return begun > other.begun; }
  };

  void begin(const Upcoming& upcoming);
  void add_parts(Pending pending, const ControlRef& control, const std::array<Fixed, 4>& values);
  Axis* axis_of(const Sample& sample);
  bool overtaken(const Pending& pending);

  std::priority_queue<Upcoming, std::deque<Upcoming>> upcoming_;
  std::priority_queue<Pending> pending_;
  std::map<std::pair<DeviceId, Control>, Axis> axes_;
  std::uint64_t steps_ = 0;
  Sample next_;
};

}  // namespace retap
