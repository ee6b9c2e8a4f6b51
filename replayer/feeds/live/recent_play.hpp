#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/cut_state.hpp"
#include "model/sample_codec.hpp"
#include "retap/input.hpp"
#include "retap/self_recorder.hpp"
#include "run/device_pins.hpp"

namespace retap::inline feeds {

/// A core that follows a play's records, with no game and no trace.
class ShadowCore final : private EventSink {
 public:
  /// `header` is of a game's take.
  explicit ShadowCore(const TakeHeader& header);

  void add(const TakeHeader& header, const Record& record);

  /// Applies the samples of that instant, which the core holds back in case more of them follow.
  void settle(Micros time) { core_.run_to(time, *this); }

  [[nodiscard]] const Input& core() const { return core_; }

 private:
  ShadowCore(const TakeHeader& header, const Bindings& bindings);

  void on_event(const InputEvent& /*event*/) override {}
  void feed_samples(const TakeHeader& header);

  Input core_;
  DevicePins pins_;
  SampleDecoder decoder_;
  std::vector<Sample> samples_;
};

/// The part of a play that is no longer in memory. Besides the input's `CutState`, it keeps what
/// the game's commands and bindings made of the core: the players' contexts, and the commands in
/// force.
class EvictedPlay {
 public:
  /// `header` is of a game's take.
  explicit EvictedPlay(const TakeHeader& header);

  void add(const TakeHeader& header, const Record& record);

  /// Records at `end` that lead a fresh core to that state. They point into `texts`.
  [[nodiscard]] std::vector<Record> opening_records(const TakeHeader& header,
                                                    std::deque<std::string>& texts) const;

  [[nodiscard]] Micros end() const { return end_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::optional<Record> last_sync() const;

 private:
  void add_command(const Command& command);

  ShadowCore shadow_;
  CutState cut_;
  std::vector<Command> in_force_;  ///< but for contexts, which bindings switch too
  std::optional<Micros> sync_time_;
  std::string sync_name_;
  std::int64_t frames_ = 0;
  Micros end_{};
};

/// The last minutes of a play, in memory.
///
///     evicted │ lead-in │ checkpoint │ frames with their hashes │ now
///
/// A checkpoint holds none of the core's state. A replay rebuilds that from what the evicted part
/// left, and then from the lead-in, in which filters settle and gestures get under way.
class RecentPlay {
 public:
  static constexpr Micros kLeadIn = std::chrono::seconds(10);

  struct Limits {
    Micros keep{};
    Micros checkpoint_every{};
    std::size_t bytes = 0;
  };

  explicit RecentPlay(const Limits& limits) : limits_(limits) {}

  /// Starts a new play. This must outlive the sink.
  std::unique_ptr<RecordSink> open(const TakeHeader& header);

  /// Throws `Error`.
  SavedTake save(const std::string& path) const;

 private:
  class Sink;

  /// Whole frames, which are evicted together.
  struct Segment {
    std::vector<Record> records;
    std::deque<std::string> texts;  ///< that the records point into
    std::size_t bytes = 0;
  };

  void add(const Record& record);
  void evict_old_segments();
  [[nodiscard]] std::optional<Micros> choose_checkpoint() const;
  /// Writes the records that `keeps` accepts after `opening`, with `origin` as time 0.
  void write(const std::string& path, const TakeHeader& header, std::vector<Record> opening,
             Micros origin, const std::function<bool(const Record&)>& keeps) const;

  Limits limits_;
  TakeHeader header_;
  std::optional<EvictedPlay> evicted_;
  std::deque<Segment> segments_;
  std::size_t bytes_ = 0;
  Micros end_{};
};

}  // namespace retap::inline feeds
