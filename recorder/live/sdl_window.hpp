#pragma once

#include <SDL.h>

#include <memory>
#include <vector>

#include "base/handle.hpp"
#include "live/live_source.hpp"
#include "model/record.hpp"

namespace retap::inline recorder {

/// A share in one of SDL's subsystems, which a game in this process may hold too.
class SdlSubsystem {
 public:
  explicit SdlSubsystem(Uint32 flag) : flag_(SDL_InitSubSystem(flag) == 0 ? flag : 0) {}
  SdlSubsystem(const SdlSubsystem&) = delete;
  SdlSubsystem& operator=(const SdlSubsystem&) = delete;
  ~SdlSubsystem() { SDL_QuitSubSystem(flag_); }

  [[nodiscard]] bool started() const { return flag_ != 0; }

 private:
  Uint32 flag_;
};

/// SDL's video, on a display that somebody can see. Null, once the user is told, if there is none.
std::unique_ptr<SdlSubsystem> open_display(const Warn& warn);

/// A blank window, since SDL2 gives keys and the mouse only to a window.
class RecorderWindow {
 public:
  /// Null, once the user is told, if there is no display.
  static std::unique_ptr<RecorderWindow> open(const SdlSourceOptions& options);

  void draw();

 private:
  std::unique_ptr<SdlSubsystem> display_;
  Handle<SDL_Window, SDL_DestroyWindow> window_;
};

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

}  // namespace retap::inline recorder
