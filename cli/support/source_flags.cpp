#include "support/source_flags.hpp"

namespace retap {

void SourceFlags::declare(Flags& flags) {
  flags.flag("--grab-mouse", grab_mouse_,
             "Keep the pointer in retap's window, so that its motion never ends at an edge");
}

std::unique_ptr<LiveSource> SourceFlags::open(bool with_game, const Tell& tell) const {
  return open_sdl_source({.own_window = !with_game, .grab_mouse = grab_mouse_, .tell = tell});
}

}  // namespace retap
