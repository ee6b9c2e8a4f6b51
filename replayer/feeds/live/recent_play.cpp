#include "feeds/live/recent_play.hpp"

#include <algorithm>

#include "model/record.hpp"
#include "retap/error.hpp"
#include "take/block.hpp"
#include "take/take_writer.hpp"

namespace retap {
namespace {

/// Short, so that forgetting one is never felt as a long frame.
constexpr Micros kStretchSpan = std::chrono::milliseconds(250);

/// A record must fit a chunk together with the header.
constexpr std::size_t kMaxCheckpointBytes = kMaxBlockBytes - (std::size_t{1} << 20);

}  // namespace

class RecentPlay::Inlet final : public RecordSink {
 public:
  explicit Inlet(RecentPlay& play) : play_(&play) {}

  void write(const TakeHeader& header, std::span<const Record> records) override {
    const TakeHeader& known = play_->header_;
    if (header.devices.size() != known.devices.size() ||
        header.channels.size() != known.channels.size()) {
      play_->header_ = header;
    }
    for (const Record& record : records) play_->add(record);
    play_->forget_the_old();
  }

  void finish(const TakeHeader& /*header*/, Micros end_time) override {
    play_->end_ = std::max(play_->end_, end_time);
  }

 private:
  RecentPlay* play_;
};

std::unique_ptr<RecordSink> RecentPlay::open(const TakeHeader& header) {
  *this = RecentPlay(limits_);
  header_ = header;
  return std::make_unique<Inlet>(*this);
}

void RecentPlay::add(const Record& record) {
  if (record.kind == RecordKind::checkpoint && record.text.size() > kMaxCheckpointBytes) return;
  if (stretches_.empty() || (record.kind == RecordKind::frame &&
                             record.time - stretches_.back().records[0].time >= kStretchSpan)) {
    if (!stretches_.empty()) stretches_.back().records.shrink_to_fit();
    stretches_.emplace_back();
  }
  Stretch& stretch = stretches_.back();
  Record& kept = stretch.records.emplace_back(record);
  std::size_t bytes = sizeof(Record);
  if (!record.text.empty()) {
    kept.text = stretch.texts.emplace_back(record.text);
    bytes += sizeof(std::string) + record.text.size();
  } else {
    kept.text = {};
  }
  stretch.bytes += bytes;
  bytes_ += bytes;
  end_ = record.time;
}

void RecentPlay::forget_the_old() {
  const Micros horizon = end_ - limits_.keep - limits_.checkpoint_every - kLeadIn - kStretchSpan;
  while (stretches_.size() > 1 &&
         (bytes_ > limits_.bytes || stretches_.front().records.back().time < horizon)) {
    if (!past_) past_.emplace(header_);
    for (const Record& record : stretches_.front().records) past_->add(header_, record);
    bytes_ -= stretches_.front().bytes;
    stretches_.pop_front();
  }
}

/// The first with a whole lead-in, or else the one with the longest.
std::optional<Micros> RecentPlay::choose_checkpoint() const {
  std::optional<Micros> chosen;
  for (const Stretch& stretch : stretches_) {
    for (const Record& record : stretch.records) {
      // One in the last frame leaves nothing to replay.
      if (record.kind != RecordKind::checkpoint || record.time == end_) continue;
      chosen = record.time;
      if (record.time >= past_->end() + kLeadIn) return chosen;
    }
  }
  return chosen;
}

SavedTake RecentPlay::save(const std::string& path) const {
  if (stretches_.empty()) throw Error({path}, "nothing to save, since no frame has ended yet");
  if (!past_) {
    write(path, header_, {}, Micros{0}, [](const Record& /*record*/) { return true; });
    return {Micros{0}, end_};
  }

  std::deque<std::string> texts;
  std::vector<Record> opening = past_->standing(header_, texts);
  const std::optional<Micros> start = choose_checkpoint();
  if (!start) {
    write(path, header_, opening, past_->end(),
          [](const Record& record) { return !holds_game_state(record); });
    return {past_->end(), end_, false};
  }

  TakeHeader header = header_;
  header.play->start = *start;
  header.play->frames_lost = past_->frames();
  // The filters' grid and the schedule count from the last sync point, which ends a frame.
  if (const std::optional<Record> sync = past_->last_sync()) {
    opening.insert(opening.begin(), {{.time = sync->time, .kind = RecordKind::frame}, *sync});
    --header.play->frames_lost;
  }
  write(path, header, opening, Micros{0},
        [&](const Record& record) { return !holds_game_state(record) || record.time >= *start; });
  return {*start, end_};
}

void RecentPlay::write(const std::string& path, const TakeHeader& header,
                       std::vector<Record> opening, Micros origin,
                       const std::function<bool(const Record&)>& keeps) const {
  const std::unique_ptr<RecordSink> take = create_take(path, false);
  std::vector<Record> batch = std::move(opening);
  for (const Stretch& stretch : stretches_) {
    std::ranges::copy_if(stretch.records, std::back_inserter(batch), keeps);
    for (Record& record : batch) record.time -= origin;
    take->write(header, batch);
    batch.clear();
  }
  take->finish(header, end_ - origin);
}

}  // namespace retap
