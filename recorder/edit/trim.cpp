#include "edit/trim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "model/cut_state.hpp"
#include "model/record.hpp"
#include "retap/error.hpp"

namespace retap::inline recorder {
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
    past_.add(source_->header(), record);
    if (record.kind == RecordKind::command) past_.add_command(record.time, record.text);
  }

  void keep(Record record) {
    enter();
    if (cuts_start_ && holds_game_state(record)) {
      dropped_play_ = true;
      return;
    }
    if (cuts_start_) {
      const std::optional<Record> carried = past_.carry_over(source_->header(), record);
      if (!carried) return;
      record = *carried;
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
    assert(kept_.empty());
    const std::vector<Record> opening = commands_and_controls();
    kept_ = past_.move_start_to_cut(header_);
    const auto first_control = std::ranges::find(opening, RecordKind::state, &Record::kind);
    kept_.insert(kept_.end(), opening.begin(), first_control);
    if (!past_.focused()) kept_.push_back({.kind = RecordKind::blur});
    kept_.insert(kept_.end(), first_control, opening.end());
  }

  /// In their own order, so that each press meets the contexts and tags that it met then.
  std::vector<Record> commands_and_controls() {
    std::vector<Record> records = past_.control_records(header_);
    for (const auto& [time, text] : past_.commands()) {
      records.push_back({.time = time, .kind = RecordKind::command, .text = text});
    }
    std::ranges::stable_sort(records, {}, &Record::time);
    for (Record& record : records) record.time = {};
    return records;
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
  CutState past_;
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

}  // namespace retap::inline recorder
