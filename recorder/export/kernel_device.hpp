#pragma once

#include <optional>

#include "evdev/codes.hpp"
#include "evdev/description.hpp"
#include "model/take_header.hpp"

namespace retap {

/// One of a take's devices, as the kernel would show it.
struct KernelDevice {
  EvdevDescription description;
  /// If so, channels keep their codes and raw values. If not, their controls decide.
  bool has_own_codes = false;
};

KernelDevice as_kernel_device(const TakeHeader& header, std::uint16_t device);

/// The code of a channel that came from evdev. Empty for a pad's sensors, a device of their own.
std::optional<EvdevCode> own_code(const Channel& channel);

/// Where the kernel's conventions put a control. Empty if they have no place for it on its device.
std::optional<EvdevTarget> conventional_target(Control control);

/// The range and direction of an axis there.
Channel conventional_axis(Control control, const EvdevTarget& target);

}  // namespace retap
