#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analyses/outcomes/outcomes.hpp"
#include "run/edited_feed.hpp"

namespace retap::inline analyses {

/// What may have kept an event from coming. It is the cause only if the event comes without it.
struct Obstacle {
  std::string words;
  SampleEdit remove;
  Micros begins{};        ///< `remove` changes nothing before this
  Micros since = kNever;  ///< if the event may then come before the span that was asked about
};

/// Losses of focus, unpluggings and gaps.
class Interruptions {
 public:
  void add(const Sample& sample);

  /// The first few that begin in the span or last into it.
  [[nodiscard]] std::vector<Obstacle> within(Micros from, Micros to) const;

 private:
  std::vector<Sample> changes_;
};

/// The other buttons that were pressed between these steps of a sequence, if there are any.
std::optional<Obstacle> stray_presses(const Outcomes& run,
                                      std::span<const IndexedEvent* const> steps);

/// Does each of the edits.
SampleEdit all_edits(std::vector<SampleEdit> edits);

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

}  // namespace retap::inline analyses
