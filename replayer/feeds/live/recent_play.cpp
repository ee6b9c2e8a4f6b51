#include "feeds/live/recent_play.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

#include "model/record.hpp"
#include "retap/bindings_file.hpp"
#include "retap/error.hpp"
#include "take/block.hpp"
#include "take/take_writer.hpp"

namespace retap::inline feeds {
namespace {

/// Short, so that evicting one is never felt as a long frame.
constexpr Micros kSegmentSpan = std::chrono::milliseconds(250);

/// A record must fit a chunk together with the header.
constexpr std::size_t kMaxCheckpointBytes = kMaxBlockBytes - (std::size_t{1} << 20);

/// The commands that give each player of `core` the devices and the contexts that they have in
/// `goal`.
std::vector<Command> commands_towards(const Input& core, const Input& goal) {
  std::vector<Command> commands;
  for (int player = 1; player <= goal.players(); ++player) {
    if (player > core.players()) {
      // Any command makes a player count, and so gives the trace their values.
      commands.push_back({CommandKind::disable, "all", player});
      commands.push_back({CommandKind::enable, "all", player});
    }
    for (const DeviceKind kind : {DeviceKind::pad, DeviceKind::joy}) {
      const std::optional<DeviceId> device = goal.device(kind, player);
      if (device && device != core.device(kind, player)) {
        commands.push_back({CommandKind::assign, device_name(*device), player});
      }
    }
    const std::vector<std::string> has = core.contexts(player);
    const std::vector<std::string> wants = goal.contexts(player);
    const auto [surplus, lacking] = std::ranges::mismatch(has, wants);
    for (auto context = has.end(); context != surplus;) {
      commands.push_back({CommandKind::pop, *--context, player});
    }
    for (auto context = lacking; context != wants.end(); ++context) {
      commands.push_back({CommandKind::push, *context, player});
    }
  }
  return commands;
}

/// Each button alone, and the axes that went out at one time together, as a stick's do.
std::vector<std::vector<Record>> by_control(const TakeHeader& header,
                                            const std::vector<Record>& records) {
  const auto is_axis = [&header](const Record& record) {
    return control_type(header.channels[record.index].control) != ControlType::button;
  };
  std::vector<std::vector<Record>> controls;
  for (const Record& record : records) {
    const auto stick = std::ranges::find_if(controls, [&](const std::vector<Record>& control) {
      return is_axis(record) && is_axis(control.front()) && control.front().time == record.time;
    });
    (stick != controls.end() ? *stick : controls.emplace_back()).push_back(record);
  }
  return controls;
}

bool holds_more(const Input& core, const Input& goal) {
  for (int player = 1; player <= core.players(); ++player) {
    const std::ptrdiff_t actions = std::ssize(core.bindings(player).actions);
    for (int action = 0; action < actions; ++action) {
      if (core.down(ActionId{action}, player) && !goal.down(ActionId{action}, player)) return true;
    }
  }
  return false;
}

std::vector<Command> for_all_players(CommandKind kind, const Input& core) {
  std::vector<Command> commands(core.players(), {kind, "all"});
  for (int player = 1; player <= core.players(); ++player) commands[player - 1].player = player;
  return commands;
}

}  // namespace

ShadowCore::ShadowCore(const TakeHeader& header)
    : ShadowCore(header, parse_bindings(header.play->bindings, "the game's own bindings")) {}

ShadowCore::ShadowCore(const TakeHeader& header, const Bindings& bindings)
    : core_(bindings), pins_(bindings.pins) {
  decoder_.start(header, samples_);
  feed_samples(header);
}

void ShadowCore::add(const TakeHeader& header, const Record& record) {
  switch (record.kind) {
    case RecordKind::frame:
      core_.advance(record.time, *this);
      break;
    case RecordKind::sync:
      core_.restart_filters(record.time, *this);
      break;
    case RecordKind::command:
      core_.command(record.time, parse_command(record.text), *this);
      break;
    default:
      decoder_.decode(header, record, samples_);
      feed_samples(header);
  }
}

void ShadowCore::feed_samples(const TakeHeader& header) {
  pins_.pin_all(header, samples_);
  core_.feed(samples_, *this);
  samples_.clear();
}

EvictedPlay::EvictedPlay(const TakeHeader& header) : shadow_(header) {
  cut_.drop_plug_history();  // `assign` commands give the players their devices
}

void EvictedPlay::add(const TakeHeader& header, const Record& record) {
  end_ = record.time;
  shadow_.add(header, record);
  cut_.add(header, record);
  if (record.kind == RecordKind::frame) ++frames_;
  if (record.kind == RecordKind::command) add_command(parse_command(record.text));
  if (record.kind == RecordKind::sync) {
    sync_time_ = record.time;
    sync_name_ = record.text;
  }
}

void EvictedPlay::add_command(const Command& command) {
  const auto undo = [&](CommandKind kind) {
    const auto done = std::ranges::find(in_force_, Command{kind, command.name, command.player});
    if (done == in_force_.end()) return false;
    in_force_.erase(done);
    return true;
  };
  switch (command.kind) {
    case CommandKind::push:
    case CommandKind::pop:
      return;
    case CommandKind::tag:
    case CommandKind::untag:
      undo(CommandKind::tag);
      if (command.kind == CommandKind::untag) return;
      break;
    case CommandKind::enable:
      if (undo(CommandKind::disable)) return;
      break;
    case CommandKind::assign:
      std::erase_if(in_force_, [&](const Command& earlier) {
        return earlier.kind == CommandKind::assign && earlier.name == command.name;
      });
      break;
    case CommandKind::disable:
    case CommandKind::rebind:
      break;
  }
  in_force_.push_back(command);
}

std::vector<Record> EvictedPlay::opening_records(const TakeHeader& header,
                                                 std::deque<std::string>& texts) const {
  std::vector<Record> records;
  ShadowCore goal = shadow_;
  goal.settle(end_);
  ShadowCore rebuilt(header);
  const auto give = [&](const std::vector<Command>& commands) {
    for (const Command& command : commands) {
      records.push_back({.time = end_,
                         .kind = RecordKind::command,
                         .text = texts.emplace_back(format_command(command))});
      rebuilt.add(header, records.back());
    }
  };
  const auto hold = [&](const std::vector<Record>& held) {
    for (const Record& record : held) rebuilt.add(header, records.emplace_back(record));
    rebuilt.settle(end_);
    give(commands_towards(rebuilt.core(), goal.core()));
  };

  CutState past = cut_;
  hold(past.device_records(header, end_));
  give(in_force_);

  // Controls come last, so that they are pressed in the right contexts. One that started nothing
  // there, since it was held from before, goes down while all is disabled.
  std::vector<Record> idle;
  std::vector<Record> acting;
  ShadowCore trial = rebuilt;
  for (std::vector<Record>& control : by_control(header, past.control_records(header))) {
    ShadowCore pressed = trial;
    for (Record& record : control) {
      record.time = end_;
      pressed.add(header, record);
    }
    pressed.settle(end_);
    const bool is_idle = holds_more(pressed.core(), goal.core());
    std::ranges::copy(control, std::back_inserter(is_idle ? idle : acting));
    if (!is_idle) trial = std::move(pressed);
  }
  if (!idle.empty()) {
    give(for_all_players(CommandKind::disable, goal.core()));
    hold(idle);
    give(for_all_players(CommandKind::enable, goal.core()));
  }
  hold(acting);
  return records;
}

std::optional<Record> EvictedPlay::last_sync() const {
  if (!sync_time_) return std::nullopt;
  return Record{.time = *sync_time_, .kind = RecordKind::sync, .text = sync_name_};
}

class RecentPlay::Sink final : public RecordSink {
 public:
  explicit Sink(RecentPlay& play) : play_(&play) {}

  void write(const TakeHeader& header, std::span<const Record> records) override {
    const TakeHeader& known = play_->header_;
    if (header.devices.size() != known.devices.size() ||
        header.channels.size() != known.channels.size()) {
      play_->header_ = header;
    }
    for (const Record& record : records) play_->add(record);
    play_->evict_old_segments();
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
  return std::make_unique<Sink>(*this);
}

void RecentPlay::add(const Record& record) {
  if (record.kind == RecordKind::checkpoint && record.text.size() > kMaxCheckpointBytes) return;
  if (segments_.empty() || (record.kind == RecordKind::frame &&
                            record.time - segments_.back().records[0].time >= kSegmentSpan)) {
    if (!segments_.empty()) segments_.back().records.shrink_to_fit();
    segments_.emplace_back();
  }
  Segment& segment = segments_.back();
  Record& kept = segment.records.emplace_back(record);
  std::size_t bytes = sizeof(Record);
  if (!record.text.empty()) {
    kept.text = segment.texts.emplace_back(record.text);
    bytes += sizeof(std::string) + record.text.size();
  } else {
    kept.text = {};
  }
  segment.bytes += bytes;
  bytes_ += bytes;
  end_ = record.time;
}

void RecentPlay::evict_old_segments() {
  const Micros horizon = end_ - limits_.keep - limits_.checkpoint_every - kLeadIn - kSegmentSpan;
  while (segments_.size() > 1 &&
         (bytes_ > limits_.bytes || segments_.front().records.back().time < horizon)) {
    if (!evicted_) evicted_.emplace(header_);
    for (const Record& record : segments_.front().records) evicted_->add(header_, record);
    bytes_ -= segments_.front().bytes;
    segments_.pop_front();
  }
}

/// The first with a whole lead-in, or else the one with the longest.
std::optional<Micros> RecentPlay::choose_checkpoint() const {
  assert(evicted_);
  std::optional<Micros> chosen;
  for (const Segment& segment : segments_) {
    for (const Record& record : segment.records) {
      // One in the last frame leaves nothing to replay.
      if (record.kind != RecordKind::checkpoint || record.time == end_) continue;
      chosen = record.time;
      if (record.time >= evicted_->end() + kLeadIn) return chosen;
    }
  }
  return chosen;
}

SavedTake RecentPlay::save(const std::string& path) const {
  if (segments_.empty()) throw Error({path}, "nothing to save, since no frame has ended yet");
  if (!evicted_) {
    write(path, header_, {}, Micros{0}, [](const Record& /*record*/) { return true; });
    return {Micros{0}, end_};
  }

  std::deque<std::string> texts;
  std::vector<Record> opening = evicted_->opening_records(header_, texts);
  const std::optional<Micros> start = choose_checkpoint();
  if (!start) {
    write(path, header_, opening, evicted_->end(),
          [](const Record& record) { return !holds_game_state(record); });
    return {evicted_->end(), end_, false};
  }

  TakeHeader header = header_;
  header.play->start = *start;
  header.play->frames_lost = evicted_->frames();
  // The filters' grid and the schedule count from the last sync point, which ends a frame.
  if (const std::optional<Record> sync = evicted_->last_sync()) {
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
  for (const Segment& segment : segments_) {
    std::ranges::copy_if(segment.records, std::back_inserter(batch), keeps);
    for (Record& record : batch) record.time -= origin;
    take->write(header, batch);
    batch.clear();
  }
  take->finish(header, end_ - origin);
}

}  // namespace retap::inline feeds
