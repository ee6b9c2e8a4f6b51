#include "feeds/restore_point.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "feeds/record_feed.hpp"

namespace retap::inline feeds {
namespace {

/// The take from its checkpoint up to `Restore::at`, and the run's own feed from there.
class RestoredFeed final : public Feed {
 public:
  RestoredFeed(const RunSpec& spec, Micros checkpoint, Feed& own)
      : restore_(*spec.restore),
        rules_(rules_for(spec)),
        from_(checkpoint + Micros{1}),
        own_(&own) {
    rules_.splices = true;
    rules_.anchors_from = rules_.commands ? kNever : from_;
  }

  void on_start(const Bindings& bindings) override {
    own_->on_start(bindings);
    while (own_->peek() != nullptr && own_->peek()->sample.time < restore_.at) {
      own_->pop();
      has_own_input_ = true;
    }
    has_own_input_ = has_own_input_ || own_->peek() != nullptr || own_->waiting();
    Playback playback{.path = restore_.take, .at = from_, .from = from_};
    if (has_own_input_) playback.to = restore_.at;
    take_.emplace(playback, rules_);
    take_->on_start(bindings);
  }

  const Cue* peek() override { return current().peek(); }
  void pop() override { current().pop(); }
  std::span<const Sample> pop_samples(Micros last) override { return current().pop_samples(last); }
  bool waiting() override { return take_->waiting() || own_->waiting(); }

  std::optional<Micros> next_frame_mark() override {
    std::optional<Micros> mark = take_->next_frame_mark();
    if (mark || take_->waiting()) return mark;
    do {
      mark = own_->next_frame_mark();
    } while (mark && *mark < restore_.at);
    return mark;
  }

  Micros default_end() override {
    return std::max(take_->default_end(), has_own_input_ ? own_->default_end() : restore_.at);
  }

  void on_sync(std::string_view name, Micros time) override {
    take_->on_sync(name, time);
    if (time >= restore_.at) own_->on_sync(name, time);
  }

  void on_frame(const TraceFrame& frame) override {
    take_->on_frame(frame);
    own_->on_frame(frame);
  }

  void on_end(Micros time) override {
    take_->on_end(time);
    own_->on_end(time);
  }

 private:
  Feed& current() { return take_->peek() != nullptr || take_->waiting() ? *take_ : *own_; }

  Restore restore_;
  PlayRules rules_;
  Micros from_;
  Feed* own_;
  bool has_own_input_ = false;
  std::optional<RecordFeed> take_;
};

/// Finds the checkpoint and the sync points.
RestorePoint scan_for_checkpoint(const Restore& restore) {
  RestorePoint point{.take = restore.take, .time = kNever};
  const std::unique_ptr<RecordSource> source = open_input(restore.take);
  if (const auto& played = source->header().play) point.frames_lost = played->frames_lost;
  for (auto records = source->read(); !records.empty() && records.front().time <= restore.at;
       records = source->read()) {
    for (const Record& record : records) {
      if (record.kind == RecordKind::sync) point.syncs.push_back(record.time);
      if (record.kind != RecordKind::checkpoint || record.time > restore.at) continue;
      std::optional<Checkpoint> checkpoint = parse_checkpoint(record.text, record.time);
      if (!checkpoint) {
        throw Error({restore.take},
                    fmt::format("the checkpoint at {} is malformed", format_time(record.time)));
      }
      point.time = record.time;
      point.checkpoint = std::move(*checkpoint);
    }
  }
  if (point.time == kNever) {
    throw Error({restore.take},
                fmt::format("it has no checkpoint at or before {}; a take gets them from "
                            "`record --game`, if the game can save",
                            format_time(restore.at)));
  }
  std::erase_if(point.syncs, [&](Micros sync) { return sync > point.time; });
  return point;
}

}  // namespace

RestorePoint find_restore_point(const RunSpec& spec, Feed& own_feed) {
  RestorePoint point = scan_for_checkpoint(*spec.restore);
  point.history = std::make_unique<RecordFeed>(
      Playback{.path = point.take},
      PlayRules{.recorded = true, .commands = true, .last_checkpoint = point.time});
  point.future = std::make_unique<RestoredFeed>(spec, point.time, own_feed);
  return point;
}

}  // namespace retap::inline feeds
