#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "script/script.hpp"
#include "text/input_step.hpp"

namespace retap::inline analyses {

/// A step, and its turn among those of the same instant.
struct PlacedStep {
  Micros time{};
  std::size_t turn = 0;
  InputStep step{};
};

/// The stick, sensor or mouse that an axis is part of, or else the axis alone.
ControlRef axis_group(DeviceId device, Control axis);

/// Gathers the samples of one `axis_group`, and retells them in few `move` steps.
class AxisPath {
 public:
  explicit AxisPath(const ControlRef& control) : control_(control) {}

  void add(const Sample& sample, std::size_t turn);
  /// Its device went away, which puts it at rest with no step.
  void unplug(Micros time);

  /// Appends steps that stay within about `tolerance` of the samples.
  void retell(Fixed tolerance, std::vector<PlacedStep>& steps) const;

 private:
  using Position = std::array<Fixed, 4>;

  struct Point {
    Micros time{};
    std::size_t turn = 0;
    Position position{};
    bool unplugged = false;
  };

  void retell_positions(Fixed tolerance, std::vector<PlacedStep>& steps) const;
  void retell_movements(Micros slice, std::vector<PlacedStep>& steps) const;
  [[nodiscard]] bool follows_on(std::size_t index) const;
  [[nodiscard]] std::size_t ramp_end(std::size_t first, Micros start, const Position& from,
                                     Fixed tolerance) const;

  ControlRef control_;
  std::vector<Point> points_;
};

/// To the nearest multiple of `unit`, which is positive.
Fixed round_to(Fixed value, Fixed unit);

/// How closely lines follow a take. The defaults are for people to read.
struct InputDetail {
  /// How far a stick's lines may stray from its path. 0 gives a line for each report, and none
  /// leaves all axes out.
  std::optional<Fixed> tolerance = Fixed{50'000};
  Micros grid{1};                      ///< times are rounded down to multiples of this
  bool commands = false;               ///< the take's own, which a test without a game needs
  const Bindings* bindings = nullptr;  ///< for the devices that they pin
};

/// What `at AT play …` plays, as `tap … for …`, `move … over …` and the like, in time order. A
/// gap reads as unplugging and plugging in again. Throws `Error`.
std::vector<TimedLine> take_inputs(const PlayStep& take, Micros at, const InputDetail& detail = {});

}  // namespace retap::inline analyses
