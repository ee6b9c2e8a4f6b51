#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/take_header.hpp"

namespace retap {

/// The numbers are stored in takes: add at the end only.
enum class RecordKind : std::uint8_t {
  value,   ///< `index` is a channel and `value` its raw value
  repeat,  ///< `index` is a channel
  plug,    ///< `index` is a device, as for the next three
  unplug,
  battery,  ///< `value` is in percent
  gap,
  blur,
  focus,
  frame,         ///< a frame mark: a frame began at this time
  frame_values,  ///< `text` is the hash and the changed values of the frame that just ended
  output,        ///< `text` is as `format_output` gives it
  command,       ///< `text` is as `format_command` gives it
  sync,          ///< `text` is its name
  checkpoint,    ///< `text` is the saved bytes
  bookmark,      ///< `text` is the player's note
  state,         ///< as `value`, but read from the device after a plug, a gap or a cut
};

/// One entry of a take, in the source's own terms.
struct Record {
  Micros time{};  ///< when it applied; never earlier than the record before
  Micros late{};  ///< in a live game, how long before `time` the device reported it
  RecordKind kind = RecordKind::value;
  std::uint32_t index = 0;
  std::int32_t value = 0;
  std::string_view text{};  ///< owned by whoever gave the record

  friend bool operator==(const Record&, const Record&) = default;
};

/// The text of a `state` record that is no press wherever it stands, as if it followed a gap.
inline constexpr std::string_view kStale = "stale";

/// A take, or a log that is read as one. It streams, in constant memory.
class RecordSource {
 public:
  virtual ~RecordSource() = default;

  /// Devices and channels may be appended as reading goes on, before a record uses them.
  [[nodiscard]] virtual const TakeHeader& header() const = 0;

  /// The next records, valid until the next call; empty at the end. Throws `Error` for bad input.
  virtual std::span<const Record> read() = 0;

  /// Once all is read: when the recording stopped, which may be after its last record.
  [[nodiscard]] virtual Micros end_time() const = 0;

  /// What a log's own clock read at its time 0, so that logs of one clock can be lined up.
  [[nodiscard]] virtual std::optional<Micros> first_time() const { return std::nullopt; }
};

/// Where records go: a take, an export.
class RecordSink {
 public:
  virtual ~RecordSink() = default;

  /// `header` may have grown since the call before.
  virtual void write(const TakeHeader& header, std::span<const Record> records) = 0;
  virtual void finish(const TakeHeader& header, Micros end_time) = 0;
};

}  // namespace retap
