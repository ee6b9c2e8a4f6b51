#include "edit/trim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/game_state.hpp"
#include "model/held_state.hpp"
#include "retap/error.hpp"

namespace retap {
namespace {

class Trimmer {
 public:
  Trimmer(RecordSource& source, TrimSpan span, RecordSink& sink)
      : source_(&source), span_(span), sink_(&sink), cuts_start_(span.from > Micros{0}) {}

  /// Returns where the kept part ends in the source's time.
  Micros copy() {
    for (auto records = source_->read(); !records.empty(); records = source_->read()) {
      for (const Record& record : records) {
        if (record.time < span_.from) skip(record);
        if (record.time >= span_.from && record.time < span_.to) keep(record);
      }
      if (entered_) flush();
      if (records.back().time >= span_.to) return span_.to;
    }
    return std::min(source_->end_time(), span_.to);
  }

  void finish(Micros end) {
    enter();
    flush();
    sink_->finish(header_, end - span_.from);
  }

  [[nodiscard]] bool dropped_play() const { return dropped_play_; }

 private:
  void skip(const Record& record) {
    tracker_.apply(source_->header(), record);
    if (record.kind == RecordKind::plug || record.kind == RecordKind::unplug) note_plug(record);
    if (record.kind != RecordKind::command) return;
    // A game may turn a tag on and off every frame, and only the last word on it counts.
    const std::string_view text = record.text;
    if (text.starts_with("tag ") || text.starts_with("untag ")) {
      const std::string tag(text.substr(text.find(' ')));
      std::erase(commands_, "tag" + tag);
      std::erase(commands_, "untag" + tag);
    }
    commands_.emplace_back(text);
  }

  void note_plug(const Record& record) {
    plugs_.push_back({.kind = record.kind, .index = record.index});
    repeats_plugs_ |= record.kind == RecordKind::plug && is_out_of_turn(record.index);
  }

  bool is_out_of_turn(std::uint32_t device) {
    const TakeHeader& header = source_->header();
    std::vector<DeviceId> there;
    for (const std::uint32_t other : tracker_.held(header).plugged) {
      there.push_back(header.devices[other].id);
    }
    return comes_out_of_turn(header.devices[device].id, there);
  }

  void keep(Record record) {
    enter();
    if (cuts_start_ && holds_game_state(record)) {
      dropped_play_ = true;
      return;
    }
    record.time -= span_.from;
    record.late = std::min(record.late, record.time);
    kept_.push_back(record);
  }

  void enter() {
    if (std::exchange(entered_, true)) return;
    header_ = source_->header();
    if (header_.play && (cuts_start_ || span_.to <= header_.play->start)) {
      header_.play->start = {};
      header_.play->frames_lost = 0;
    }
    if (!cuts_start_) return;
    const Held held = tracker_.held(header_);
    for (Channel& channel : header_.channels) {
      if (header_.devices[channel.device].there_from_start ||
          std::ranges::count(plugs_, channel.device, &Record::index) != 0) {
        channel.rest = channel.centre;
      }
    }
    for (const Record& plug : plugs_) {
      repeats_plugs_ |= plug.kind == RecordKind::unplug && is_out_of_turn(plug.index);
    }
    HeldTracker start;
    if (repeats_plugs_) {
      for (const Record& plug : plugs_) start.apply(header_, kept_.emplace_back(plug));
    } else {
      for (std::uint32_t device = 0; device < header_.devices.size(); ++device) {
        header_.devices[device].there_from_start = held.plugged.contains(device);
      }
    }
    for (const std::string& command : commands_) {
      kept_.push_back({.kind = RecordKind::command, .text = command});
    }
    start.move_to(header_, held, Micros{0}, kept_);
  }

  void flush() {
    const TakeHeader& grown = source_->header();
    header_.devices.insert(header_.devices.end(),
                           grown.devices.begin() + std::ssize(header_.devices),
                           grown.devices.end());
    header_.channels.insert(header_.channels.end(),
                            grown.channels.begin() + std::ssize(header_.channels),
                            grown.channels.end());
    sink_->write(header_, kept_);
    kept_.clear();
  }

  RecordSource* source_;
  TrimSpan span_;
  RecordSink* sink_;
  bool cuts_start_;
  bool entered_ = false;
  bool dropped_play_ = false;
  HeldTracker tracker_;
  std::vector<Record> plugs_;  ///< and unplugs, before the cut
  bool repeats_plugs_ = false;
  std::vector<std::string> commands_;
  TakeHeader header_;
  std::vector<Record> kept_;
};

}  // namespace

void trim_take(const std::string& path, const OpenOptions& options, TrimSpan span,
               RecordSink& sink) {
  if (span.to <= span.from) {
    throw Error(
        fmt::format("nothing lies from {} to {}", format_time(span.from), format_time(span.to)));
  }
  const std::unique_ptr<RecordSource> source = open_input(path, options);
  Trimmer trimmer(*source, span, sink);
  const Micros end = trimmer.copy();
  if (end < span.from) {
    throw Error({path}, fmt::format("it ends at {}, so nothing is left from {}", format_time(end),
                                    format_time(span.from)));
  }
  trimmer.finish(end);
  if (trimmer.dropped_play() && options.warn) {
    options.warn(path +
                 ": dropped the game's frame hashes and checkpoints, since a replay that "
                 "lacks the start cannot match them");
  }
}

}  // namespace retap
