#include "feeds/restore_point.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "feeds/record_feed.hpp"

namespace retap::inline feeds {
namespace {

/// The take up to `at`, and the run's own feed from there.
class SplicedFeed final : public FeedFilter {
 public:
  SplicedFeed(std::shared_ptr<Feed> take, std::shared_ptr<Feed> own, Micros at)
      : FeedFilter(std::move(own)), take_(std::move(take)), at_(at) {}

  const Cue* peek() override { return current().peek(); }
  void pop() override { current().pop(); }
  Micros default_end() override { return std::max(whole().default_end(), at_ + kRunTail); }

  [[nodiscard]] std::optional<TakeDevice> describe(DeviceId device) const override {
    std::optional<TakeDevice> found = take_->describe(device);
    return found ? found : whole().describe(device);
  }

  std::optional<Micros> next_frame_mark() override {
    std::optional<Micros> mark;
    do mark = whole().next_frame_mark();
    while (mark && *mark < at_);
    return mark;
  }

  void on_sync(std::string_view name, Micros time) override {
    (time < at_ ? *take_ : whole()).on_sync(name, time);
  }

  void on_frame(const TraceFrame& frame) override {
    has_passed_ = frame.time >= at_;
    if (!has_passed_) take_->on_frame(frame);
    whole().on_frame(frame);  // also before `at`, for the values that it waits for
  }

 private:
  Feed& current() {
    const Cue* cue = has_passed_ ? nullptr : take_->peek();
    return cue != nullptr && cue->sample.time < at_ ? *take_ : whole();
  }

  std::shared_ptr<Feed> take_;
  Micros at_;
  bool has_passed_ = false;
};

/// The take, to its end.
class ContinuedFeed final : public FeedFilter {
 public:
  ContinuedFeed(std::shared_ptr<Feed> take, Micros at, Micros tail)
      : FeedFilter(std::move(take)), at_(at), tail_(tail) {}

  Micros default_end() override { return std::max(whole().default_end() + tail_, at_); }

 private:
  Micros at_;
  Micros tail_;
};

}  // namespace

std::optional<RestorePoint> find_restore_point(const Restore& restore) {
  RestorePoint point{.time = kNever};
  const std::unique_ptr<RecordSource> source = open_input(restore.take);
  if (const auto& played = source->header().play) point.frames_lost = played->frames_lost;
  for (auto records = source->read(); !records.empty() && records.front().time <= restore.at;
       records = source->read()) {
    for (const Record& record : records) {
      if (record.kind == RecordKind::sync) point.syncs.push_back(record.time);
      if (record.kind != RecordKind::checkpoint || record.time > restore.at ||
          (record.time == restore.at && point.time != kNever))
        continue;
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
    if (!source->header().play || source->header().play->start == Micros{0}) return std::nullopt;
    throw Error(
        {restore.take},
        fmt::format("it begins at a checkpoint at {}, so nothing before that can be restored",
                    format_time(source->header().play->start)));
  }
  std::erase_if(point.syncs, [&](Micros sync) { return sync > point.time; });
  point.history = std::make_unique<RecordFeed>(
      Playback{.path = restore.take},
      PlayRules{.recorded = true, .commands = true, .last_checkpoint = point.time});
  return point;
}

Micros first_shown(const Restore& restore) {
  if (restore.shown_from) return *restore.shown_from;
  const std::optional<RestorePoint> point =
      find_restore_point({restore.take, restore.at + Micros{1}});
  return point ? std::min(point->time + Micros{1}, restore.at) : restore.at;
}

RunSpec trunk_of_restore(RunSpec spec) {
  spec.rate = has_recorded_frames({spec.restore->take}) ? kRecordedRate : spec.restore->rate;
  spec.phase = {};
  spec.turns.clear();
  spec.length = spec.restore->at + std::chrono::hours(1);
  return spec;
}

std::unique_ptr<Feed> restored_take(const RunSpec& trunk, const RestorePoint* point) {
  const Micros from = point != nullptr ? point->time + Micros{1} : Micros{0};
  PlayRules rules = rules_for(trunk);
  rules.splices = true;
  rules.anchors_from = rules.commands ? kNever : from;
  return std::make_unique<RecordFeed>(
      Playback{.path = trunk.restore->take, .at = from, .from = from}, rules);
}

Detour detour_of_restore(const RunSpec& spec, MakeFeed make_feed) {
  const Micros at = spec.restore->at;
  // Only at its own frames does a play end with the last of them.
  const Micros tail =
      spec.rate.kind != RateKind::recorded && has_recorded_frames({spec.restore->take}) ? kRunTail
                                                                                        : Micros{0};
  const auto splice = [at, tail, make_feed = std::move(make_feed)](
                          std::shared_ptr<Feed> take,
                          const Bindings& bindings) -> std::shared_ptr<Feed> {
    std::shared_ptr<Feed> own = make_feed();
    own->on_start(bindings);
    bool has_input = false;
    for (; own->peek() != nullptr && own->peek()->sample.time < at; own->pop()) has_input = true;
    if (has_input || own->peek() != nullptr || own->waiting())
      return std::make_shared<SplicedFeed>(std::move(take), std::move(own), at);
    return std::make_shared<ContinuedFeed>(std::move(take), at, tail);
  };
  Detour detour{first_shown(*spec.restore), {{at, spec.rate, spec.phase}}, splice, spec.length};
  detour.turns.insert(detour.turns.end(), spec.turns.begin(), spec.turns.end());
  return detour;
}

}  // namespace retap::inline feeds
