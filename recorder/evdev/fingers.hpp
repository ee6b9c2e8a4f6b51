#pragma once

#include <array>
#include <optional>
#include <vector>

#include "evdev/layout.hpp"
#include "evdev/touches.hpp"
#include "model/record.hpp"

namespace retap::inline recorder {

/// Whether its records only repeat, for one finger, what the device's own events say.
bool repeats_touch(const Channel& channel);

/// Gives each contact the lowest free finger, and records it on that finger's channels.
class FingerChannels {
 public:
  /// For a touch screen, which is `device` in `header`, or for the touchpad of a pad there. Empty
  /// for any other pointer. The first finger gets its channels now, and the rest when they touch.
  static std::optional<FingerChannels> open(TakeHeader& header, std::uint16_t device,
                                            const EvdevDescription& description,
                                            const EvdevLayout& layout);

  /// Appends what differs from the report before: a finger's place, and then its touch.
  void report(TakeHeader& header, const std::vector<Contact>& contacts, Micros time,
              std::vector<Record>& records);

  /// After a gap or an unplug, no finger is down.
  void forget();

 private:
  struct Finger {
    std::uint32_t x_channel = 0;  ///< followed by those of y and of the touch
    std::optional<Contact> contact{};
  };

  void add_finger(TakeHeader& header);
  Finger* finger_for(TakeHeader& header, const Contact& contact);

  std::array<Channel, 3> first_;  ///< the first finger's channels
  std::size_t most_ = 0;
  std::vector<Finger> fingers_;
};

}  // namespace retap::inline recorder
