#pragma once

#include <SDL.h>

#include "base/handle.hpp"
#include "retap/output.hpp"

namespace retap {

/// Sends a game's outputs to a joystick, which must outlive it.
class SdlFeedback {
 public:
  explicit SdlFeedback(SDL_Joystick* joystick) : joystick_(joystick) {}

  /// False if the device cannot do this.
  bool send(const Output& output);

 private:
  bool push(Fixed force, Uint32 milliseconds);

  SDL_Joystick* joystick_;
  Handle<SDL_Haptic, SDL_HapticClose> haptic_;
  int effect_ = -1;
};

}  // namespace retap
