#include "script/script_feed.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "script/present_devices.hpp"
#include "script/script.hpp"

namespace retap::inline script {

ScriptFeed::ScriptFeed(const ScriptTest& test, const RunSpec& spec, const Waits& waits, Warn warn)
    : test_(test),
      spec_(spec),
      waits_(waits),
      warn_(std::move(warn)),
      presses_(test, waits, spec.setup.settings) {}

void ScriptFeed::on_start(const Bindings& bindings) {
  bindings_ = &bindings;
  presses_.on_start(bindings);
  const Micros start = first_moment(test_.settings).offset;
  for (const DeviceId device : present_devices(test_, bindings)) {
    instants_.emplace(Turn{start, false, 0},
                      Cue{{.time = start, .device = device, .kind = SampleKind::present}});
  }
  for (std::size_t index = 0; index < test_.lines.size(); ++index) {
    const Moment& at = test_.lines[index].at;
    if (at.anchor.frame) {
      in_frames_.emplace(*at.anchor.frame, index);
    } else {
      at.anchor.empty() ? start_line(index, at.offset) : anchored_.add(at, index);
    }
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
  } else if (!std::holds_alternative<WaitStep>(line.step)) {
    presses_.start(index, time);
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
  const auto offer = [&](const Cue& cue, std::size_t of_line, Feed* player) {
    const Turn turn{cue.sample.time, cue.command != nullptr, of_line};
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
  std::size_t line = 0;
  press_cue_ = presses_.peek(line);
  if (press_cue_ != nullptr) offer(*press_cue_, line, nullptr);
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
  if (next_ == press_cue_) {
    presses_.pop();
  } else if (next_ == &step_cue_) {
    presses_.follow(step_cue_.sample);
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
  return waits_.pending() || !in_frames_.empty() || presses_.waiting() ||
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

std::optional<TakeDevice> ScriptFeed::describe(DeviceId device) const {
  for (const Player& player : players_) {
    if (std::optional<TakeDevice> found = player.feed->describe(device)) return found;
  }
  return std::nullopt;
}

void ScriptFeed::on_sync(std::string_view name, Micros time) {
  for (const Player& player : players_) player.feed->on_sync(name, time);
  choose();
}

void ScriptFeed::on_frame_begin(const Frame& frame, const Input& core) {
  const bool was_waiting = presses_.waiting() || !in_frames_.empty();
  presses_.on_frame_begin(frame, core);
  while (!in_frames_.empty() && in_frames_.begin()->first <= frame.index) {
    const auto due = in_frames_.extract(in_frames_.begin());
    const Micros time = frame.time + test_.lines[due.mapped()].at.offset;
    // The test fails for a line of a frame before its restore.
    if (due.key() == frame.index && time >= first_moment(test_.settings).offset)
      start_line(due.mapped(), time);
  }
  if (was_waiting) choose();
}

void ScriptFeed::on_frame(const TraceFrame& frame) {
  presses_.on_frame_end(frame.time);
  for (const Player& player : players_) player.feed->on_frame(frame);
  std::map<std::size_t, Micros> started;  // in the file's order
  anchored_.release(waits_, [&](Micros time, std::size_t index) { started[index] = time; });
  // Nobody can act on an event before the frame that shows it.
  for (const auto& [index, time] : started) start_line(index, std::max(time, frame.time));
  if (!started.empty()) choose();
}

void ScriptFeed::on_end(Micros time) {
  presses_.on_end();
  for (const Player& player : players_) player.feed->on_end(time);
}

}  // namespace retap::inline script
