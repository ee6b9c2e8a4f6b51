#pragma once

#include <map>
#include <string>

#include "integrations/preload/link/environment.hpp"
#include "retap/game.hpp"
#include "sdl/picture.hpp"
#include "trace/event.hpp"

namespace retap {

using preload::kMaxPictureSide;

struct ScreenSettings {
  PixelSize display{1280, 800};
  /// By the name of the value that holds its hash.
  std::map<std::string, PixelRectangle> areas{
      {kScreenHash, {0, 0, {kMaxPictureSide, kMaxPictureSide}}}};
};

/// Reads `screen.size WIDTHxHEIGHT` and `screen.NAME X,Y,WIDTH,HEIGHT`, and leaves the other
/// settings to the game. Throws `Error`.
ScreenSettings read_screen_settings(const Settings& settings);

}  // namespace retap
