#pragma once

#include <cstdint>

#include "retap/control.hpp"
#include "retap/fixed.hpp"
#include "retap/time.hpp"

namespace retap {

enum class SampleKind : std::uint8_t {
  value,    ///< a control changed
  repeat,   ///< key repeat, which is no press
  present,  ///< the device was there from the start: as `plug`, with no event
  plug,
  unplug,
  battery,  ///< `raw` is the charge in percent
  blur,     ///< the game lost focus; `device` means nothing
  focus,
  gap,  ///< the system dropped some of the device's input
};

/// One thing that a device did.
struct Sample {
  Micros time{};  ///< when it applies; never earlier than the sample before
  Micros late{};  ///< how long before `time` the device reported it
  Fixed value;    ///< normalised: a button is 0 or 1, a relative axis gives its movement
  std::int32_t raw =
      0;  ///< in the device's own units, from its centre and with the sign of `value`
  Control control = Control::none;
  DeviceId device;
  SampleKind kind = SampleKind::value;
  /// A polling engine never saw this value, because a later sample in the same poll replaces it.
  /// It still shows in `input:` events.
  bool superseded = false;
  /// An axis that was there already, as one that is read again after a gap. The value applies, but
  /// a button that it puts down must be released before it can press.
  bool stale = false;
  /// A polling engine read it together with the other samples of its `time`, so a d-pad takes no
  /// direction between them.
  bool polled = false;

  [[nodiscard]] constexpr Micros device_time() const { return time - late; }

  friend bool operator==(const Sample&, const Sample&) = default;
};

}  // namespace retap
