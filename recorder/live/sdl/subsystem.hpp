#pragma once

#include <SDL.h>

namespace retap {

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

}  // namespace retap
