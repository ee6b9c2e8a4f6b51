#pragma once

#include <algorithm>

#include "retap/sample.hpp"

namespace retap {

/// Keyboards merge, and so do mice, so an event of theirs names no one device.
inline bool devices_merge(DeviceKind kind) {
  return kind == DeviceKind::key || kind == DeviceKind::mouse;
}

/// Whether the sample is of one of the control's parts.
inline bool is_sample_of(const ControlRef& control, const Sample& sample) {
  return sample.control != Control::none && std::ranges::count(control.parts, sample.control) > 0 &&
         (devices_merge(sample.device.kind) || sample.device == control.device);
}

}  // namespace retap
