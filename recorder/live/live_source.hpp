#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/record.hpp"
#include "retap/output.hpp"

namespace retap::inline recorder {

/// Real devices. Time 0 is when the source was opened.
class LiveSource {
 public:
  virtual ~LiveSource() = default;

  /// Grows as devices are plugged.
  [[nodiscard]] virtual const TakeHeader& header() const = 0;

  [[nodiscard]] virtual Micros now() const = 0;

  /// Reads the devices, at 1 kHz or better, until the clock reaches `time`, and at least once.
  /// Appends what they did, which may be a little later than `time`. Returns early once stopped.
  virtual void read_until(Micros time, std::vector<Record>& records) = 0;

  /// Whether the user closed the window or pressed Ctrl-C. While a source is open, SIGINT, SIGTERM
  /// and SIGHUP do this and nothing else.
  [[nodiscard]] virtual bool stopped() const = 0;

  /// False if the device cannot do this.
  virtual bool send(DeviceId device, const Output& output) = 0;
};

struct SdlSourceOptions {
  /// Without a game, a small window of our own takes the keyboard and the mouse, and its focus is
  /// not recorded. A game in this process opens its own, whose events and focus are read.
  bool own_window = true;
  /// Keeps the pointer in our own window, so that its motion never ends at an edge.
  bool grab_mouse = false;
  Warn warn = [](const std::string&) {};
};

/// Throws `Error`.
std::unique_ptr<LiveSource> open_sdl_source(const SdlSourceOptions& options);

struct ListedDevice {
  Device device;
  std::string path{};  ///< empty if it has none
  std::string note{};  ///< what to know before recording it
};

/// What an SDL2 source would find. It opens no window. Throws `Error`.
std::vector<ListedDevice> list_sdl_devices(const Warn& warn);

/// Is shown each batch of records, empty ones too, and the time that the recording has reached.
using CaptureProgress = std::function<void(const TakeHeader&, std::span<const Record>, Micros)>;

/// Records until the source is stopped or `duration` has passed, and finishes the take. Returns its
/// length. Throws `Error`.
Micros capture(LiveSource& source, RecordSink& take, std::optional<Micros> duration,
               const CaptureProgress& progress);

std::string format_devices(const std::vector<ListedDevice>& devices);
std::string format_devices_json(const std::string& source,
                                const std::vector<ListedDevice>& devices);

}  // namespace retap::inline recorder
