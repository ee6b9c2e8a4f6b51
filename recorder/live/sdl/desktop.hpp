#pragma once

#include <SDL.h>

#include <optional>
#include <vector>

#include "live/sdl/roster.hpp"

namespace retap {

/// The keyboard and the mouse, as a window sees them: SDL2 merges all of each into one.
class SdlDesktop {
 public:
  explicit SdlDesktop(Roster& roster) : roster_(&roster) {}

  /// Lists both devices now. Otherwise each is listed when it is first used.
  void list_devices();

  void handle(const SDL_Event& event, Micros time, std::vector<Record>& records);

  /// SDL releases the held keys before it says that the focus is lost. If the last record is a
  /// blur, this moves those releases after it, or they would fire whatever waits for a release.
  void put_blur_first(std::vector<Record>& records) const;

 private:
  std::uint16_t keyboard();
  std::uint16_t mouse();
  void press_key(const SDL_KeyboardEvent& event, Micros time, std::vector<Record>& records);
  void click(const SDL_MouseButtonEvent& event, Micros time, std::vector<Record>& records);
  void move(Control axis, std::int32_t distance, Micros time, std::vector<Record>& records);

  Roster* roster_;
  std::optional<std::uint16_t> keyboard_;
  std::optional<std::uint16_t> mouse_;
};

}  // namespace retap
