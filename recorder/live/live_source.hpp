#pragma once

#include <memory>
#include <vector>

#include "model/record.hpp"
#include "retap/output.hpp"

namespace retap {

/// Real devices. Time 0 is when the source was opened.
class LiveSource {
 public:
  virtual ~LiveSource() = default;

  /// Grows as devices are plugged.
  [[nodiscard]] virtual const TakeHeader& header() const = 0;

  [[nodiscard]] virtual Micros now() const = 0;

  /// Reads the devices, at 1 kHz or better, until the clock reaches `time`, and at least once.
  /// Appends what they did.
  virtual void read_until(Micros time, std::vector<Record>& records) = 0;

  /// Whether the user closed the window or pressed Ctrl-C.
  [[nodiscard]] virtual bool stopped() const = 0;

  /// False if the device cannot do this.
  virtual bool send(DeviceId device, const Output& output) = 0;
};

struct SdlSourceOptions {
  /// Without a game, a small window of our own takes the keyboard and the mouse, and its focus is
  /// not recorded. A game in this process opens its own, whose events and focus are read.
  bool own_window = true;
};

/// Throws `Error`.
std::unique_ptr<LiveSource> open_sdl_source(const SdlSourceOptions& options);

}  // namespace retap
