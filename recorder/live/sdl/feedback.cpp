#include "live/sdl/feedback.hpp"

#include <algorithm>
#include <limits>

namespace retap {
namespace {

/// 1 gives the type's greatest value.
template <typename Integer>
Integer full_scale(Fixed level) {
  const std::int64_t lowest = std::numeric_limits<Integer>::is_signed ? -Fixed::kOne : 0;
  const Fixed within{std::clamp(level.millionths, lowest, Fixed::kOne)};
  return static_cast<Integer>(SDL_lround(within.to_double() * std::numeric_limits<Integer>::max()));
}

/// A rumble of 0 ms has no end in SDL, which shortens one that passes 16 bits.
Uint32 effect_length(Micros duration) {
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(duration).count();
  return static_cast<Uint32>(std::clamp<std::int64_t>(milliseconds, 0, SDL_MAX_UINT16));
}

}  // namespace

bool SdlFeedback::send(const Output& output) {
  const auto& [first, second, third] = output.levels;
  switch (output.kind) {
    case OutputKind::rumble:
      return SDL_JoystickHasRumble(joystick_) == SDL_TRUE &&
             SDL_JoystickRumble(joystick_, full_scale<Uint16>(first), full_scale<Uint16>(second),
                                effect_length(output.duration)) == 0;
    case OutputKind::led:
      return SDL_JoystickHasLED(joystick_) == SDL_TRUE &&
             SDL_JoystickSetLED(joystick_, full_scale<Uint8>(first), full_scale<Uint8>(second),
                                full_scale<Uint8>(third)) == 0;
    case OutputKind::force:
      return push(first, effect_length(output.duration));
    case OutputKind::speaker:
      break;  // SDL2 has no way to a pad's speaker
  }
  return false;
}

bool SdlFeedback::push(Fixed force, Uint32 milliseconds) {
  if (!haptic_ && SDL_JoystickIsHaptic(joystick_) == SDL_TRUE) {
    haptic_.reset(SDL_HapticOpenFromJoystick(joystick_));
  }
  if (!haptic_) return false;

  SDL_HapticEffect effect{};
  effect.constant = {.type = SDL_HAPTIC_CONSTANT,
                     // SDL names where a force comes from: from the left, it pushes to the right.
                     .direction = {.type = SDL_HAPTIC_CARTESIAN, .dir = {-1, 0, 0}},
                     .length = milliseconds == 0 ? SDL_HAPTIC_INFINITY : milliseconds,
                     .level = full_scale<Sint16>(force)};
  if (effect_ < 0) {
    effect_ = SDL_HapticNewEffect(haptic_.get(), &effect);
  } else if (SDL_HapticUpdateEffect(haptic_.get(), effect_, &effect) != 0) {
    return false;
  }
  return effect_ >= 0 && SDL_HapticRunEffect(haptic_.get(), effect_, 1) == 0;
}

}  // namespace retap
