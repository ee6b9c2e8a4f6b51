#pragma once

#include <algorithm>

#include "retap/sample.hpp"

namespace retap {

/// Whether the sample is of one of the control's parts. Keyboards merge, and so do mice, so an
/// event of theirs names no one device.
inline bool is_sample_of(const ControlRef& control, const Sample& sample) {
  const DeviceKind kind = sample.device.kind;
  const bool merges = kind == DeviceKind::key || kind == DeviceKind::mouse;
  return sample.control != Control::none && std::ranges::count(control.parts, sample.control) > 0 &&
         (merges || sample.device == control.device);
}

}  // namespace retap
