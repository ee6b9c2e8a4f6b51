#include "script/script_feed.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "script/script.hpp"

namespace retap::inline script {
namespace {

std::optional<DeviceId> device_of(const TimedLine& line) {
  if (const auto* step = std::get_if<InputStep>(&line.step)) {
    if (step->verb != InputVerb::blur && step->verb != InputVerb::focus)
      return step->control.device;
  }
  const auto* command = std::get_if<Command>(&line.step);
  if (command == nullptr || command->kind != CommandKind::assign) return std::nullopt;
  return parse_device(command->name);
}

/// Lines that hang on a wait count as later than the rest, and keep their order in the file.
bool is_earlier(const Moment& one, const Moment& other) {
  return one.anchor == other.anchor ? one.offset < other.offset : one.anchor.empty();
}

/// A device may be assigned before it is plugged, so an assignment counts only by itself.
bool mentions_first(const TimedLine& line, const TimedLine& first) {
  const bool is_step = std::holds_alternative<InputStep>(line.step);
  if (is_step != std::holds_alternative<InputStep>(first.step)) return is_step;
  return is_earlier(line.at, first.at);
}

/// The devices that are there from the start, lowest number first: each whose first mention is no
/// `plug`, and the unmentioned pads below such a pad, so that `pad2` alone is player 2's.
std::vector<DeviceId> present_devices(const std::vector<TimedLine>& lines) {
  std::map<DeviceId, const TimedLine*> first_mentions;
  for (const TimedLine& line : lines) {
    if (const std::optional<DeviceId> device = device_of(line)) {
      const TimedLine*& first = first_mentions[*device];
      if (first == nullptr || mentions_first(line, *first)) first = &line;
    }
  }
  std::set<DeviceId> present;
  for (const auto& [device, line] : first_mentions) {
    const auto* step = std::get_if<InputStep>(&line->step);
    if (step != nullptr && step->verb == InputVerb::plug) continue;
    present.insert(device);
    for (DeviceId lower{}; device.kind == DeviceKind::pad && lower < device; ++lower.number) {
      if (!first_mentions.contains(lower)) present.insert(lower);
    }
  }
  return {present.begin(), present.end()};
}

}  // namespace

ScriptFeed::ScriptFeed(const ScriptTest& test, const RunSpec& spec, const Waits& waits, Warn warn)
    : test_(test), spec_(spec), waits_(waits), warn_(std::move(warn)) {}

void ScriptFeed::on_start(const Bindings& bindings) {
  bindings_ = &bindings;
  const Micros start = first_moment(test_.settings).offset;
  for (const DeviceId device : present_devices(test_.lines)) {
    instants_.emplace(Turn{start, false, 0},
                      Cue{{.time = start, .device = device, .kind = SampleKind::present}});
  }
  for (std::size_t index = 0; index < test_.lines.size(); ++index) {
    const Moment& at = test_.lines[index].at;
    at.anchor.empty() ? start_line(index, at.offset) : anchored_.add(at, index);
  }
}

void ScriptFeed::start_line(std::size_t index, Micros time) {
  const TimedLine& line = test_.lines[index];
  if (const auto* step = std::get_if<InputStep>(&line.step)) {
    steps_.add(time, *step);
    step_lines_.push_back(index + 1);
  } else if (const auto* command = std::get_if<Command>(&line.step)) {
    auto placed = std::make_shared<const PlacedCommand>(PlacedCommand{*command, line.source.place});
    instants_.emplace(Turn{time, true, index + 1}, Cue{{.time = time}, std::move(placed)});
  } else if (const auto* take = std::get_if<PlayStep>(&line.step)) {
    const Playback playback{take->path, {take->map, warn_}, time, take->from, take->to};
    players_.push_back(
        {blame(line.source.place, [&] { return play(playback, spec_); }), index + 1});
    players_.back().feed->on_start(*bindings_);
  }
}

const Cue* ScriptFeed::peek() {
  if (leader_ != nullptr) {
    const Cue* cue = leader_->peek();
    if (cue != nullptr && cue->sample.time < leads_until_) return cue;
  }
  if (next_ == nullptr || leader_ != nullptr) choose();
  return next_;
}

void ScriptFeed::choose() {
  next_ = nullptr;
  leader_ = nullptr;
  leads_until_ = kNever;
  Turn first{kNever, true, 0};
  const auto offer = [&](const Cue& cue, std::size_t line, Feed* player) {
    const Turn turn{cue.sample.time, cue.command != nullptr, line};
    leads_until_ = std::min(leads_until_, std::get<Micros>(std::max(turn, first)));
    if (next_ != nullptr && first <= turn) return;
    first = turn;
    next_ = &cue;
    leader_ = player;
  };
  if (!instants_.empty()) {
    offer(instants_.begin()->second, std::get<std::size_t>(instants_.begin()->first), nullptr);
  }
  if (const Sample* sample = steps_.peek()) {
    step_cue_.sample = *sample;
    offer(step_cue_, step_lines_[steps_.next_step()], nullptr);
  }
  for (const Player& player : players_) {
    if (const Cue* cue = player.feed->peek()) offer(*cue, player.line, player.feed.get());
  }
}

void ScriptFeed::pop() {
  if (leader_ != nullptr) {
    leader_->pop();
    return;
  }
  last_own_cue_ = std::max(last_own_cue_.value_or(Micros{0}), next_->sample.time);
  if (next_ == &step_cue_) {
    steps_.pop();
  } else {
    instants_.erase(instants_.begin());
  }
  next_ = nullptr;
}

std::span<const Sample> ScriptFeed::pop_samples(Micros last) {
  if (leader_ == nullptr) return {};
  return leader_->pop_samples(std::min(last, leads_until_ - Micros{1}));
}

bool ScriptFeed::waiting() {
  return waits_.pending() ||
         std::ranges::any_of(players_, [](const Player& player) { return player.feed->waiting(); });
}

std::optional<Micros> ScriptFeed::next_frame_mark() {
  Player* earliest = nullptr;
  for (Player& player : players_) {
    if (!player.mark) player.mark = player.feed->next_frame_mark();
    if (player.mark && (earliest == nullptr || player.mark < earliest->mark)) earliest = &player;
  }
  return earliest == nullptr ? std::nullopt : std::exchange(earliest->mark, std::nullopt);
}

Micros ScriptFeed::default_end() {
  const std::optional<Micros> own = std::max(last_own_cue_, waits_.latest());
  Micros end = own || players_.empty() ? own.value_or(Micros{0}) + kRunTail : Micros{0};
  for (const Player& player : players_) end = std::max(end, player.feed->default_end());
  return end;
}

void ScriptFeed::on_sync(std::string_view name, Micros time) {
  for (const Player& player : players_) player.feed->on_sync(name, time);
  choose();
}

void ScriptFeed::on_frame(const TraceFrame& frame) {
  for (const Player& player : players_) player.feed->on_frame(frame);
  std::map<std::size_t, Micros> started;  // in the file's order
  anchored_.release(waits_, [&](Micros time, std::size_t index) { started[index] = time; });
  // Nobody can act on an event before the frame that shows it.
  for (const auto& [index, time] : started) start_line(index, std::max(time, frame.time));
  if (!started.empty()) choose();
}

void ScriptFeed::on_end(Micros time) {
  for (const Player& player : players_) player.feed->on_end(time);
}

}  // namespace retap::inline script
