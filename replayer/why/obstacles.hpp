#pragma once

#include <span>
#include <string>
#include <vector>

#include "outcomes/outcomes.hpp"

namespace retap {

/// What may have got in a press's way, where no other timing is to blame.
class Obstacles {
 public:
  void add(const Sample& sample);

  /// The first loss of focus, unplugging or gap that touches the span; empty if there is none.
  [[nodiscard]] std::string interruption(Micros from, Micros to) const;

 private:
  std::vector<Sample> changes_;
};

/// Another button that was pressed between these steps of a sequence; empty if there is none.
std::string stray_press_words(const Outcomes& run, std::span<const PlayedEvent* const> steps);

}  // namespace retap
