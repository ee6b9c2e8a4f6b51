#include "evdev/description.hpp"

#include <algorithm>
#include <limits>

#include "evdev/kernel_codes.hpp"

namespace retap {

EvdevAxis guess_evdev_axis(std::uint16_t code, std::int32_t lowest, std::int32_t highest) {
  if (code >= kAbsHat0X && code <= kAbsHat3Y && lowest >= -1 && highest <= 1) {
    return {.min = -1, .max = 1};
  }
  const bool stick = code == kAbsX || code == kAbsY || code == kAbsRx || code == kAbsRy;
  if (lowest < 0 || (stick && highest > 255 && highest <= 32767)) {
    return {.min = std::min(lowest, -32768), .max = std::max(highest, 32767)};
  }
  for (const std::int32_t max : {255, 1023, 4095, 65535}) {
    if (highest <= max) {
      return {.max = max};
    }
  }
  return {.max = std::numeric_limits<std::int32_t>::max()};
}

}  // namespace retap
