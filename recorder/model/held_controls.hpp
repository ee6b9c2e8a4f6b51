#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "retap/sample.hpp"

namespace retap {

/// The controls that a stream of samples has left held, as the core counts them, and the samples
/// that bring a fresh core there without a press that the stream lacks.
///
/// A button that is down is simply pressed again. An analog control has a past that its value does
/// not tell, so it is first put, by `stale` samples, at the places that still count:
///
///    1 |  ___focus              ______
///   .5 |      \___ cut         /      \          press
///      |                      /        \__ cut   release
///    0 |_________________   _/________________
///      held from before       held between its thresholds
class HeldControls {
 public:
  /// False for a sample that the core would ignore, since its device is unplugged.
  bool note(const Sample& sample);

  [[nodiscard]] bool focused() const { return focused_; }
  [[nodiscard]] bool is_unplugged(DeviceId device) const { return unplugged_.contains(device); }

  /// The buttons that are down and the axes that are off their rest. Each has the time of its
  /// press.
  [[nodiscard]] std::vector<Sample> held() const;
  /// What must come before `held`, with the same times.
  [[nodiscard]] std::vector<Sample> lead_in() const;

 private:
  using Key = std::pair<DeviceId, Control>;
  /// A stick's x and y, or any other axis and nothing.
  using Position = std::array<Sample, 2>;

  struct Analog {
    void move(const Sample& sample);
    /// Takes in the position, which is whole once its report is.
    void settle();

    Position now{};
    bool unsettled = false;
    bool stale = false;  ///< of the report in hand
    Micros reported{};
    Micros since{};
    std::optional<Position> origin;  ///< where it was found, when focus returned or after a gap
    /// For x, y and the stick as a whole: where it was last past the usual `press`, if it has not
    /// been below the usual `release` since.
    std::array<std::optional<Position>, 3> pressed_at;
  };

  void set_focus(bool focused);
  void forget(DeviceId device);

  std::map<Key, Sample> buttons_;
  std::map<Key, Analog> analogs_;  ///< by their first axis
  std::set<DeviceId> unplugged_;
  bool focused_ = true;
};

}  // namespace retap
