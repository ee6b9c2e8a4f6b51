#pragma once

#include <string>
#include <vector>

#include "analyses/latency/latency.hpp"

namespace retap::inline analyses {

/// One control's presses at one rate.
struct PressColumn {
  std::string rate;
  PressLatency control;

  /// Null if no press reached it.
  [[nodiscard]] const StageLatency* stage(const std::string& event) const;
  [[nodiscard]] const std::vector<StageDelay>& delays(const std::string& event) const;
  [[nodiscard]] std::int64_t frames_added(const std::string& event) const;
};

/// One control's presses, with the rates side by side.
struct PressTable {
  std::string press;
  std::vector<PressColumn> columns{};
  std::vector<std::string> events{};  ///< the stages that any rate reached

  /// The picture, or else the last of `events`, which is not empty.
  [[nodiscard]] const std::string& last_stage() const;
  /// The worst delay at any rate.
  [[nodiscard]] Micros longest(const std::string& event) const;
  /// At the rate that has the most.
  [[nodiscard]] std::int64_t most_unanswered() const;
  /// At the rate where the stage adds the most.
  [[nodiscard]] std::int64_t frames_added(const std::string& event) const;
  /// What stands out, a sentence each.
  [[nodiscard]] std::vector<std::string> notes() const;
};

/// In the order of each control's first press.
std::vector<PressTable> tables_by_press(const std::vector<RateLatency>& rates);

/// `rates` is not empty.
int most_phases(const std::vector<RateLatency>& rates);

/// `a frame`, `2 frames`
std::string frames_words(std::int64_t frames);

/// Adds to a list such as `30hz, 60hz`.
void add_to_list(std::string& list, const std::string& item);

/// Rates side by side.
std::string format_latency(const std::vector<RateLatency>& rates);
std::string format_latency_json(const std::vector<RateLatency>& rates);

}  // namespace retap::inline analyses
