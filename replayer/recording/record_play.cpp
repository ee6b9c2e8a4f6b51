#include "recording/record_play.hpp"

#include <deque>
#include <utility>

#include "recording/live_input.hpp"
#include "recording/play_journal.hpp"
#include "retap/bindings_file.hpp"
#include "retap/input.hpp"
#include "run/device_pins.hpp"
#include "run/live_feed.hpp"
#include "run/run.hpp"
#include "trace/frame_digest.hpp"

namespace retap {
namespace {

/// How soon to ask again when a game cannot save.
constexpr Micros kCheckpointRetry{250'000};

/// Finds the presses of the bookmark's button. A core does, so that a trigger or a sector presses
/// where it would in a binding.
class BookmarkButton final : private EventSink {
 public:
  explicit BookmarkButton(const ControlRef& button)
      : device_(button.device),
        core_(Bindings{.contexts = {{"default"}},
                       .actions = {{"bookmark"}},
                       .bindings = {{{"bookmark"}, Direct{button}}}}) {}

  void hear(const Sample& sample) {
    // The game's focus makes no difference.
    const bool merges = devices_merge(device_.kind) && device_.number == 1;
    const bool is_focus = sample.kind == SampleKind::blur || sample.kind == SampleKind::focus;
    if (!is_focus && (merges ? sample.device.kind == device_.kind : sample.device == device_)) {
      core_.feed({&sample, 1}, *this);
    }
  }

  std::vector<Micros> take_presses() {
    core_.run_to(core_.now(), *this);
    return std::exchange(presses_, {});
  }

 private:
  void on_event(const InputEvent& event) override {
    if (event.kind == EventKind::start) presses_.push_back(event.time);
  }

  DeviceId device_;
  Input core_;
  std::vector<Micros> presses_;
};

class PlayRecorder;
thread_local PlayRecorder* recorder_of_thread = nullptr;

class PlayRecorder final : public LiveFeed {
 public:
  PlayRecorder(const RunSpec& spec, const PlayOptions& options, LiveSource& source,
               const OpenSink& open_sink)
      : game_(spec.game.kind),
        options_(options),
        source_(&source),
        open_sink_(&open_sink),
        input_(source),
        pace_(spec.rate, spec.phase, nullptr) {
    input_.header().play = PlayInfo{.game = options.game_name,
                                    .settings = spec.setup.settings,
                                    .seed = spec.setup.seed,
                                    .date = spec.setup.date};
    if (options.bookmark_button) bookmark_button_.emplace(*options.bookmark_button);
    recorder_of_thread = this;
  }
  PlayRecorder(const PlayRecorder&) = delete;
  PlayRecorder& operator=(const PlayRecorder&) = delete;
  ~PlayRecorder() override { recorder_of_thread = nullptr; }

  void on_game(const GameInfo& game) override { input_.header().play->build = game.build; }

  void on_start(const Bindings& bindings) override {
    if (!bindings.bindings.empty()) input_.header().play->bindings = format_bindings(bindings);
    pins_ = DevicePins(bindings.pins);
    sink_ = (*open_sink_)(input_.header());
    decoder_.start(input_.header(), samples_);
    queue_samples();
  }

  const Cue* peek() override { return cues_.empty() ? nullptr : &cues_.front(); }
  void pop() override { cues_.pop_front(); }
  bool waiting() override { return !stopped_; }
  Micros default_end() override { return last_frame_.value_or(Micros{0}); }

  std::optional<Micros> next_frame_mark() override {
    if (!last_frame_) input_.start_clock();
    // A game that falls behind gets one long frame, as it would without retap.
    const Micros time =
        last_frame_
            ? std::max(next_frame_time(pace_, *game_, last_mark_, *last_frame_), input_.now())
            : Micros{0};
    last_mark_ = time;
    read_until(time);
    journal_.add(RecordKind::frame, time);
    return time;
  }

  void wait_until(Micros time) override {
    if (time > read_) read_until(time);
    delivered_ = time;
  }

  void capture(const Sample& sample) override {
    input_.capture(sample, delivered_, records_);
    queue_records();
  }

  void on_bookmark(std::string_view note, Micros time) override {
    journal_.add(RecordKind::bookmark, time, std::string(note));
  }

  void on_command(const Command& command, Micros time) override {
    journal_.add(RecordKind::command, time, format_command(command));
  }

  bool on_output(const Output& output, std::optional<DeviceId> device, Micros time) override {
    journal_.add(RecordKind::output, time, format_output(output));
    return device && source_->send(pins_.recorded(*device), output);
  }

  void on_sync(std::string_view name, Micros time) override {
    journal_.add(RecordKind::sync, time, std::string(name));
  }

  [[nodiscard]] bool wants_checkpoint(Micros time) const override {
    return time >= next_checkpoint_;
  }

  void on_checkpoint(const std::optional<Checkpoint>& checkpoint, Micros time) override {
    next_checkpoint_ = time + (checkpoint ? options_.checkpoint_every : kCheckpointRetry);
    checkpoint_ = checkpoint;
  }

  void on_frame(const TraceFrame& frame) override {
    // A take may come to begin at any checkpoint, and must know every value there.
    if (std::optional<std::string> digest = digest_.add(frame, checkpoint_.has_value())) {
      journal_.add(RecordKind::frame_values, frame.time, std::move(*digest));
    }
    if (const auto saved = std::exchange(checkpoint_, std::nullopt)) {
      journal_.add(RecordKind::checkpoint, frame.time, format_checkpoint(*saved, frame.time));
    }
    journal_.write_until(frame.time, input_.header(), *sink_);
    last_frame_ = frame.time;
    stopped_ = source_->stopped() || frame.time >= options_.duration.value_or(kNever);
    if (stopped_) cues_.clear();
  }

  /// Keeps all that the game was given, in a frame that it did not live to end too.
  void finish() {
    if (!sink_) return;
    const Micros end = std::max({delivered_, read_, Micros{0}});
    journal_.write_until(end, input_.header(), *sink_);
    sink_->finish(input_.header(), end);
  }

 private:
  void read_until(Micros time) {
    input_.read_until(time, delivered_, records_);
    read_ = time;
    queue_records();
  }

  void queue_records() {
    for (const Record& record : records_) {
      journal_.add(record);
      decoder_.decode(input_.header(), record, samples_);
      queue_samples();
    }
    records_.clear();
    if (!bookmark_button_) return;
    for (const Micros time : bookmark_button_->take_presses()) on_bookmark("", time);
  }

  void queue_samples() {
    for (Sample& sample : samples_) {
      sample.device = pins_.pinned(input_.header(), sample.device);
      if (bookmark_button_) bookmark_button_->hear(sample);
      cues_.push_back({sample});
    }
    samples_.clear();
  }

  const GameKind* game_;
  PlayOptions options_;
  LiveSource* source_;
  const OpenSink* open_sink_;
  std::unique_ptr<RecordSink> sink_;
  LiveInput input_;
  Schedule pace_;
  SampleDecoder decoder_;
  DevicePins pins_;
  std::optional<BookmarkButton> bookmark_button_;
  PlayJournal journal_;
  FrameDigest digest_;

  std::vector<Record> records_;
  std::vector<Sample> samples_;
  std::deque<Cue> cues_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Micros> last_frame_;
  Micros last_mark_{};
  Micros read_{-1};
  Micros delivered_{-1};
  Micros next_checkpoint_{};
  bool stopped_ = false;
};

}  // namespace

RunSummary record_game(const RunSpec& spec, Game& game, const PlayOptions& options,
                       LiveSource& source, const OpenSink& open_sink,
                       const FrameObserver& observer) {
  if (spec.rate.kind == RateKind::recorded || spec.rate.sampler) {
    throw Error("a live game needs a plain rate to aim at, such as 60hz");
  }
  PlayRecorder recorder(spec, options, source, open_sink);
  RunSummary summary;
  try {
    summary = run_live(spec, game, recorder, observer);
  } catch (...) {
    recorder.finish();  // the take of a crash is the one most worth having
    throw;
  }
  recorder.finish();
  return summary;
}

void finish_take_after_crash() {
  if (recorder_of_thread != nullptr) recorder_of_thread->finish();
}

}  // namespace retap
