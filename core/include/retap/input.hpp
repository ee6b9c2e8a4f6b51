#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "retap/command.hpp"
#include "retap/event.hpp"
#include "retap/sample.hpp"

namespace retap {

struct Bindings;

/// x, y and z. An axis action leaves the ones that it lacks at 0.
using Axes = std::array<Fixed, 3>;

/// The core: samples in, actions out. It knows no frames and no clock, and it is a value: a copy
/// continues exactly as the original would. Times passed to it never go back. `feed`, `run_to` and
/// `advance` neither allocate nor throw.
class Input {
 public:
  /// Throws `Error` if the bindings are not valid.
  explicit Input(const Bindings& bindings);
  Input(const Input& other);
  Input(Input&& other) noexcept;
  Input& operator=(const Input& other);
  Input& operator=(Input&& other) noexcept;
  ~Input();

  /// Runs the timers that are due, then applies each sample. Axis samples that one device reported
  /// at one time apply together, even if they come in separate calls; so the last of them, and
  /// what shares their time, take effect with the next later sample or `run_to`. The same goes for
  /// the buttons of a d-pad whose directions are bound.
  void feed(std::span<const Sample> samples, EventSink& sink);

  /// Runs timers and filters up to and including `time`.
  void run_to(Micros time, EventSink& sink);

  /// `run_to`, and then a delivery: once-a-frame filters tick and relative axes are cut.
  void advance(Micros time, EventSink& sink);

  /// `run_to`, and then the command.
  CommandResult command(Micros time, const Command& command, EventSink& sink);

  /// For sync points: the 1 ms grid starts again at `time`, and every filter forgets its past.
  void restart_filters(Micros time, EventSink& sink);

  /// The latest time that it has been given.
  [[nodiscard]] Micros now() const;

  /// `ActionId::none` if the bindings have no such action.
  [[nodiscard]] ActionId find_action(std::string_view name) const;

  [[nodiscard]] bool down(ActionId action, int player = 1) const;

  /// An axis action's position. Of a relative one, its movement between the last two deliveries.
  [[nodiscard]] Axes value(ActionId action, int player = 1) const;

  /// Whether the action gives movement rather than position.
  [[nodiscard]] bool is_relative(ActionId action, int player = 1) const;

  /// All of a relative action's movement since time 0.
  [[nodiscard]] Axes total(ActionId action, int player = 1) const;

  /// The highest player who has had a device or a command, and at least 1.
  [[nodiscard]] int players() const;

  /// The player's device of this kind that is plugged in; of several, the lowest number.
  [[nodiscard]] std::optional<DeviceId> device(DeviceKind kind, int player = 1) const;

  /// The player's context stack, bottom first.
  [[nodiscard]] std::vector<std::string> contexts(int player = 1) const;

  /// The bindings with this player's rebinding applied, ready to save.
  [[nodiscard]] Bindings bindings(int player = 1) const;

  /// An id for one of the game's own events, from the same series as the core's.
  EventId next_event_id();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace retap
