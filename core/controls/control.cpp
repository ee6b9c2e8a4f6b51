#include "retap/control.hpp"

#include "support/names.hpp"

namespace retap {

ControlType control_type(Control control) {
  const auto within = [control](Control first, Control last) {
    return control >= first && control <= last;
  };
  if (within(Control::mouse_movex, Control::mouse_wheely)) return ControlType::relative;
  const bool absolute = within(Control::pad_leftx, Control::pad_gyroz) ||
                        within(Control::pointer_x, Control::pointer_dot2y) ||
                        within(Control::first_joy_axis, nth(Control::first_joy_axis, kJoyAxes - 1));
  return absolute ? ControlType::absolute : ControlType::button;
}

DeviceKind device_kind(Control control) {
  if (control >= Control::first_pad_extra) return DeviceKind::pad;
  if (control >= Control::first_key) return DeviceKind::key;
  if (control >= Control::first_joy_button) return DeviceKind::joy;
  if (control >= Control::mouse_x3) return DeviceKind::mouse;
  if (control >= Control::pointer_x) return DeviceKind::pointer;
  return control >= Control::mouse_left ? DeviceKind::mouse : DeviceKind::pad;
}

std::optional<ControlRef> single_axis(const ControlRef& control) {
  if (control.count == 1 || control.sector) return control;
  if (control.parts[0] != Control::mouse_wheelx) return std::nullopt;
  return ControlRef{control.device, {Control::mouse_wheely}, 1};
}

}  // namespace retap
