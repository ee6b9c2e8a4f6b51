#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "feeds/context_switches.hpp"
#include "feeds/cue_queue.hpp"
#include "feeds/take_feed.hpp"
#include "model/cut_state.hpp"
#include "model/sample_codec.hpp"
#include "run/device_pins.hpp"

namespace retap::inline feeds {

/// Which parts of a take a run is given.
struct PlayRules {
  bool recorded = false;         ///< the frame marks, and each sample at the time that it applied
  bool commands = false;         ///< a game sends its own, so these are for a run without one
  Micros anchors_from = kNever;  ///< sync points from this time of the run on wait for the game
  /// Other input continues it, so nothing is pressed or released at its ends.
  bool splices = false;
  Micros last_checkpoint = kNever;  ///< stops at the checkpoint of this time
};

PlayRules rules_for(const RunSpec& spec);

/// The feed of a take or log.
class RecordFeed final : public Feed {
 public:
  RecordFeed(const Playback& playback, const PlayRules& rules);

  const Cue* peek() override;
  void pop() override { cues_.pop(); }
  std::span<const Sample> pop_samples(Micros last) override { return cues_.pop_samples(last); }
  /// The history up to a checkpoint is followed by more, so its last cue must not end the run.
  bool waiting() override { return anchor_ || rules_.last_checkpoint != kNever; }
  std::optional<Micros> next_frame_mark() override;
  Micros default_end() override;
  [[nodiscard]] std::optional<TakeDevice> describe(DeviceId device) const override {
    return find_take_device(source_->header(), pins_.recorded(device));
  }
  void on_start(const Bindings& bindings) override;
  void on_sync(std::string_view name, Micros time) override;
  void on_frame(const TraceFrame& frame) override;
  void on_end(Micros time) override;

 private:
  /// A sync point that reading has stopped at.
  struct Anchor {
    std::string name;
    Micros time{};  ///< in the take
  };

  bool read_record();
  bool add_axis_records();
  void add_record(const Record& record);
  [[nodiscard]] Cue command_cue(std::string_view text, Micros time) const;
  void add_command(const Record& record);
  bool add_to_cut(const Sample& sample);
  void add_samples();
  void add_cue(Cue cue, Micros time);
  void enter();
  void add_state_at_cut();
  void stop();
  [[noreturn]] void miss_anchor() const;

  Playback playback_;
  PlayRules rules_;
  std::unique_ptr<RecordSource> source_;
  std::span<const Record> records_;
  SampleDecoder decoder_;
  DevicePins pins_;
  std::vector<Sample> samples_;
  CutState cut_;  ///< at `from` until reading gets there, and then at `to`
  std::optional<ContextSwitches> switches_;  ///< until reading gets to `from`

  CueQueue cues_;
  std::deque<Micros> marks_;
  std::optional<Anchor> anchor_;
  Micros shift_;      ///< from the take's clock to the run's
  Micros last_cue_;   ///< in the run, as is the next
  Micros last_time_;  ///< of a sample, a command or a frame
  bool opened_ = false;
  bool entered_ = false;  ///< reading has reached `from`
  bool stopped_ = false;
};

}  // namespace retap::inline feeds
