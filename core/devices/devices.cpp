#include "devices/devices.hpp"

#include <algorithm>

namespace retap {

bool Devices::slot_is_free(DeviceKind kind, int player) const {
  return std::ranges::none_of(devices_[index_of(kind)], [player](const DeviceState& device) {
    return device.presence == DeviceState::Presence::present && device.player == player;
  });
}

int Devices::choose_player(DeviceId id, bool from_the_start, DeviceSet rig) const {
  const DeviceState& device = (*this)[id];
  if (device.assigned) return device.player;
  const bool takes_a_slot =
      id.kind == DeviceKind::pad || (id.kind == DeviceKind::joy && !has_device(rig, id));
  if (!takes_a_slot) return 1;

  // Of devices that were there from the start, the second is player 2's even if it moves first.
  const int preferred = device.player == 0 && from_the_start ? id.number : device.player;
  if (preferred >= 1 && preferred <= kMaxPlayers && slot_is_free(id.kind, preferred)) {
    return preferred;
  }
  for (int player = 1; player <= kMaxPlayers; ++player) {
    if (slot_is_free(id.kind, player)) return player;
  }
  return 0;
}

void Devices::reset(DeviceId id) {
  (*this)[id].axes = {};
  for (Control control = nth(Control::none, 1); control < Control::end; control = nth(control, 1)) {
    if (device_kind(control) != id.kind) continue;
    (*this)[control].log.mark_unknown(device_bit(id));
    set_device((*this)[control].held, id, false);
  }
}

void Devices::release_all() {
  for (DigitalControl& control : controls_) {
    control.log.mark_unknown(kEveryDevice);
    control.held = 0;
  }
}

}  // namespace retap
