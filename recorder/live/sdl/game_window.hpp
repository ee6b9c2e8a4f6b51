#pragma once

#include <vector>

#include "model/record.hpp"

union SDL_Event;

namespace retap {

/// Follows the SDL2 window of a game in this process, if it has opened one.
class GameWindow {
 public:
  [[nodiscard]] bool closed() const { return closed_; }

  /// Notes that it was closed, or appends a change of its focus.
  void handle(const SDL_Event& event, Micros time, std::vector<Record>& records);

  /// Handles all of SDL's events, for a source that has no other use for them.
  void pump(Micros time, std::vector<Record>& records);

 private:
  bool focused_ = true;
  bool closed_ = false;
};

}  // namespace retap
