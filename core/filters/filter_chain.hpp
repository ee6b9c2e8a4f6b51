#pragma once

#include <span>
#include <variant>
#include <vector>

#include "filters/filters.hpp"
#include "retap/bindings.hpp"
#include "retap/fixed.hpp"
#include "retap/input.hpp"
#include "retap/time.hpp"
#include "support/control_sets.hpp"

namespace retap {

/// What flows between two filters.
struct Signal {
  int parts = 1;
  bool relative = false;
  bool physical = false;  ///< in g, degrees or metres, where 1 is no full deflection
  bool bounded = true;    ///< known to stay within -1 to 1
};

/// What a control gives to the first filter.
Signal signal_of(const ControlRef& control, bool raw);

Signal signal_after(const Filter& filter, Signal signal);

/// The one control of a binding that has exactly one, or null.
const ControlRef* sole_control(const Source& source);

/// When a filter's output changes.
enum class FilterClock : std::uint8_t { immediate, grid, frame };

/// One filter in a chain.
struct FilterStage {
  using State = std::variant<Deadzone, Clamp, Quantize, Scale, Invert, Curve, LowpassState,
                             AverageState, SettleState, SnapbackState, TiltState>;

  State state;
  FilterClock clock = FilterClock::immediate;
  bool awake = false;  ///< its next tick may change something
  Axes input{};        ///< what its next tick will read
  int parts = 3;       ///< of its output

  /// The output for `input`, `length` after the last step.
  Axes step(Micros length);

  /// The output if `input` had always been there.
  Axes jump();

  /// `value` as shaped by this filter, or as it is if this filter takes time.
  [[nodiscard]] Axes without_delay(const Axes& value) const;
};

/// For the fast path: several reports of one device, which a chain can apply in one tight loop.
struct AxisBatch {
  static constexpr std::size_t kMaxReports = 32;

  /// In millionths, by slot. Left uninitialised, as only the slots that changed are ever read.
  struct Report {
    Micros time;
    AxisSet changed;
    std::array<std::int64_t, kAxisSlots> values;
  };

  std::array<Fixed, kAxisSlots> start;  ///< before the first report
  std::span<const Report> reports{};
  AxisSet changed = 0;  ///< in any of them
};

/// The filters of one binding for one player, with their state. A copyable value that allocates
/// only when it is made or copied.
///
///   reading ─▶ dead zone ─▶ │ low-pass ─▶ curve ─▶ output
///              at once      │ at each tick
///
/// A new reading runs through the stages until it meets one with state, and wakes it. That stage
/// reads its input at the next tick of its clock, and passes its output on in the same way. It
/// sleeps again once it has settled, so a stick at rest costs nothing. Ticks are on a 1 ms grid,
/// and so the output depends on neither the frame rate nor how often the device reports.
class FilterChain {
 public:
  /// A control's parts. Only the infrared camera has four.
  using Reading = std::array<Fixed, 4>;

  /// `binding` has been validated. Its `speed`, if any, makes the chain give movement.
  FilterChain(const Binding& binding, ControlType type, int parts);

  /// A new position of an absolute control, or a movement of a relative one. The caller has run
  /// the ticks before `time`, and runs the one at `time` afterwards.
  void apply(Micros time, const Reading& reading);

  /// Whether `apply_batch` can run it: a stick's low-pass, alone or after a radial dead zone.
  [[nodiscard]] bool is_batchable() const { return batchable_; }

  /// `apply` for each report that moves the stick in `slot` and the next, whose values are within
  /// `kSmallLevel`. False, having done nothing, unless the chain is batchable and its state as
  /// small.
  bool apply_batch(const AxisBatch& batch, int slot);

  /// Runs the ticks of the 1 ms grid up to and including `time`. Free once `settled`, and
  /// also while `speed` only adds the same movement at each tick.
  void run_to(Micros time) {
    if (next_tick_ <= time) run_ticks(time);
  }

  /// Whether no tick can change `position` or `movement` before the next `apply`.
  [[nodiscard]] bool settled() const;

  /// Whether no tick of the grid can change `position` before the next `apply` or `tick_frame`.
  [[nodiscard]] bool steady() const { return !grid_awake_; }

  /// The once-a-frame filters' tick, `length` after the one before.
  void tick_frame(Micros length) {
    if (has_frame_stage_) tick(FilterClock::frame, length);
  }

  /// Goes to rest at once and forgets everything, as when the device is unplugged.
  void reset();

  /// Moves the grid to start at `time`, and jumps to where the last reading would settle.
  void restart(Micros time);

  /// Jumps to where the last reading would settle.
  void jump();

  /// Where the last reading leads, with the filters that take time left out.
  [[nodiscard]] Axes destination() const;

  [[nodiscard]] bool gives_movement() const { return relative_ || speed_.has_value(); }

  /// With `speed`, the position that is being turned into movement. 0 for a relative control.
  [[nodiscard]] Axes position() const { return relative_ ? Axes{} : output_; }

  /// The movement that has come out since the last call.
  Axes take_movement();

 private:
  using StageIterator = std::vector<FilterStage>::iterator;

  [[nodiscard]] bool has_batchable_stages() const;
  void propagate(StageIterator stage, Axes value);
  void run_ticks(Micros time);
  void tick(FilterClock clock, Micros length);
  void integrate_speed(std::int64_t ticks);

  [[nodiscard]] const Axes& moved() const { return relative_ ? output_ : distance_; }

  std::vector<FilterStage> stages_;
  std::optional<IrPointer> pointer_;
  std::optional<Fixed> speed_;

  bool relative_;
  bool batchable_ = false;
  bool has_frame_stage_ = false;
  bool grid_awake_ = false;
  Micros next_tick_{};

  // A relative control is filtered as its running total. How a movement was cut into reports then
  // cannot change where it ends, and no remainder is ever lost.
  Axes input_{};
  Axes output_{};

  Axes distance_{};                                   ///< by `speed`
  std::array<std::int64_t, 3> distance_remainder_{};  ///< in thousandths of a millionth
  Axes taken_{};                                      ///< `moved()` at the last `take_movement`
};

}  // namespace retap
