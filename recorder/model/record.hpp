#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "model/take_header.hpp"

namespace retap::inline take {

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

inline constexpr std::array<std::string_view, 16> kRecordKindNames{
    "value", "repeat",       "plug",   "unplug",  "battery", "gap",        "blur",     "focus",
    "frame", "frame_values", "output", "command", "sync",    "checkpoint", "bookmark", "state"};

constexpr std::string_view name_of(RecordKind kind) {
  return kRecordKindNames[static_cast<std::size_t>(kind)];
}

constexpr bool names_channel(RecordKind kind) {
  return kind == RecordKind::value || kind == RecordKind::repeat || kind == RecordKind::state;
}

constexpr bool names_device(RecordKind kind) {
  return kind >= RecordKind::plug && kind <= RecordKind::gap;
}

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

/// A frame's hash or a checkpoint: bytes that mean something only within the play that made them.
constexpr bool holds_game_state(const Record& record) {
  return record.kind == RecordKind::frame_values || record.kind == RecordKind::checkpoint;
}

/// Throws `Error`, with no place, for a record that no take may hold.
void validate(const TakeHeader& header, const Record& record);

/// Receives a message for the user about something that does not stop the work, such as a line that
/// was skipped or a device that is not recorded.
using Warn = std::function<void(const std::string&)>;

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

/// Writes all of `source` to `sink`, and finishes it.
void copy_records(RecordSource& source, RecordSink& sink);

}  // namespace retap::inline take
