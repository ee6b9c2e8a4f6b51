#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "outcomes/outcomes.hpp"
#include "why/obstacles.hpp"

namespace retap {

/// A trigger, an axis, a stick or a sector, as one binding reads it.
struct AnalogButton {
  ControlRef control;
  Fixed press;
  bool filtered = false;  ///< `press` is then a level of the filters' output
};

/// How far the absolute axes went within a span of time.
class Travel {
 public:
  Travel(Micros from, Micros to) : from_(from), to_(to) {}

  void add(const Sample& sample);

  /// `pad.righttrigger went only to 0.4, at 1s, and presses at 0.5`. Empty if it hardly moved, or
  /// went far enough.
  [[nodiscard]] std::optional<Obstacle> short_press(const AnalogButton& button,
                                                    const Outcomes& run) const;

 private:
  struct Peak {
    ControlRef control;
    double depth = 0;
    Micros time{};
  };

  [[nodiscard]] Peak peak_of(const ControlRef& bound) const;

  Micros from_;
  Micros to_;
  std::map<std::pair<DeviceId, Control>, Sample> before_;  ///< each axis's last before the span
  std::vector<Sample> within_;
};

}  // namespace retap
