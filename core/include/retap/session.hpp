#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/command.hpp"
#include "retap/event.hpp"
#include "retap/output.hpp"
#include "retap/sample.hpp"

namespace retap {

struct Frame {
  std::int64_t index = 0;
  Micros time{};
  Micros length{};  ///< since the frame before; frame 0 counts from the start of the run
};

struct ActionEvent {
  EventId id = EventId::none;
  Micros time{};
  std::string_view action;            ///< valid for the whole run
  EventKind kind = EventKind::start;  ///< `start`, `end` or `cancel`
  int player = 1;
};

/// `move.x` or `throttle`; or a button action that is down, with the value 1.
struct ActionValue {
  std::string_view name;  ///< valid for the whole run
  int player = 1;
  double value = 0;  ///< of a relative axis, its movement since the last pull
};

/// All the input since the last pull.
struct FrameInput {
  Micros time{};
  std::vector<Sample> samples;
  std::vector<EventId> sample_events;  ///< for each sample, its `input:` event or none
  std::vector<ActionEvent> actions;
  std::vector<ActionValue> values;

  /// The action's first start among `actions`, or `EventId::none`.
  [[nodiscard]] EventId started(std::string_view action, int player = 1) const;
  [[nodiscard]] bool down(std::string_view action, int player = 1) const;
  /// 0 for an unknown name.
  [[nodiscard]] double value(std::string_view name, int player = 1) const;
};

/// The run loop, as a game sees it. The game pulls frames and input, and reports what it did.
class Session {
 public:
  virtual ~Session() = default;

  /// Empty once the run is over.
  virtual std::optional<Frame> begin_frame() = 0;

  /// The input up to `time`: the frame's time, a fixed step's, or later in a game that sleeps
  /// within its frame. The result is valid until the next pull.
  virtual const FrameInput& input_until(Micros time) = 0;

  /// `input_until` for fixed step `number`, which the events and values after it then carry.
  virtual const FrameInput& step(std::int64_t number, Micros time) = 0;

  /// `time` is the frame's own, or later in a game that paces itself. The next frame is the first
  /// of the schedule after it.
  virtual void end_frame(Micros time) = 0;

  /// `name` is `stage:name`, such as `state:jumping`.
  virtual EventId event(std::string_view name, EventId cause = EventId::none) = 0;
  /// `drop:NAME`: the game refused an input, for a reason of its own.
  virtual EventId drop(std::string_view name, std::string_view reason,
                       EventId cause = EventId::none) = 0;
  virtual void value(std::string_view name, double number) = 0;
  virtual void value(std::string_view name, std::string_view text) = 0;

  /// Applies at the time of the last pull. The next pull has what it causes.
  virtual CommandResult command(const Command& command) = 0;

  /// False if a live device cannot do this. In a replay it is always true.
  virtual bool output(const Output& output, EventId cause = EventId::none) = 0;

  /// This frame and those up to the next `sync` vary from run to run, and are not compared.
  virtual void loading() = 0;
  /// The game is ready. A replay anchors the input that follows to the end of this frame.
  virtual void sync(std::string_view name) = 0;

  /// While recording, a game that reads the devices itself hands over what they did; the sample
  /// comes back in a later pull. Its time is ignored. A replay ignores both calls.
  virtual void capture(const Sample& sample) = 0;
  virtual void bookmark(std::string_view note) = 0;
};

}  // namespace retap
