#include "suite/press_trial.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace retap::inline suite {
namespace {

using namespace std::chrono_literals;

/// Longer than any question takes. A branch is left when it has answered.
constexpr Micros kLongestBranch = 60s;
/// A press may reach a recorded game this long after the device's time for it.
constexpr Micros kJunctionsKept = 3s;

Detour without_stroke(Detour detour, const Stroke& stroke) {
  detour.change = both_changes(detour.change, edit_samples(without_press(stroke)));
  return detour;
}

bool show_the_same(const TraceFrame& one, const TraceFrame& other) {
  const Value* first = picture_in(one);
  const Value* second = picture_in(other);
  return first == nullptr || second == nullptr ? first == second : *first == *second;
}

}  // namespace

const Value* picture_in(const TraceFrame& frame) {
  const auto found = std::ranges::find(frame.values, kScreenHash, &TraceValue::name);
  return found != frame.values.end() ? &found->value : nullptr;
}

Detour TrunkPress::detour(std::optional<Turn> turn) const {
  Detour detour{
      .at = leaves_at, .length = stroke.press + kLongestBranch, .frame = leaves_before_frame};
  if (turn) detour.turns = {{leaves_at, turn->rate, turn->phase}};
  return detour;
}

void PressFinder::add(const TraceFrame& frame) {
  for (const TraceEvent& event : frame.events) {
    if (event.type.stage != EventStage::input) continue;
    const auto [latest, is_first] =
        latest_.try_emplace(control_name(event.type.control), presses_.size());
    TrunkPress* before =
        is_first || latest->second >= presses_.size() ? nullptr : &presses_[latest->second];
    if (!is_press(event)) {
      if (before != nullptr) before->stroke.release = event.time;
      if (is_first) latest_.erase(latest);
      continue;
    }
    TrunkPress press{{event.type.control, event.time}, event.id};
    if (before != nullptr) {
      before->press_after = event.time;
      press.release_before = before->stroke.release;
    }
    press.while_loading = frame.loading;
    auto junction = std::ranges::find_if(
        junctions_, [&](const auto& later) { return later.first > event.time - lead_; });
    junction -= std::min<std::ptrdiff_t>(junction - junctions_.begin(), lead_ == 0us ? 2 : 1);
    std::tie(press.leaves_at, press.leaves_before_frame) = *junction;
    latest->second = presses_.size();
    presses_.push_back(press);
  }
  if (frame.loading) junctions_.clear();  // at another rate, it would load for another time
  junctions_.emplace_back(frame.time + 1us, frame.index + 1);
  while (junctions_.size() > 2 && junctions_[2].first < frame.time - lead_ - kJunctionsKept)
    junctions_.pop_front();
}

PressTrial::PressTrial(Trunk& trunk, const Detour& detour, const Stroke& stroke)
    : stroke_(stroke), pressed_(trunk, detour), unpressed_(trunk, without_stroke(detour, stroke)) {}

bool PressTrial::play(Leg leg) {
  pressed_.ask(leg);
  unpressed_.ask(leg);
  while (const TraceFrame* frame = pressed_.next()) with_.push_back(*frame);
  try {
    while (const TraceFrame* frame = unpressed_.next()) without_.push_back(*frame);
  } catch (const RunFailure&) {
    // The player did press it, so this only shows that the press mattered.
  }
  return !pressed_.summary() || !unpressed_.summary();
}

Micros PressTrial::time() const {
  const auto last_of = [](const std::vector<TraceFrame>& frames) {
    return frames.empty() ? -1us : frames.back().time;
  };
  return std::max(last_of(with_), last_of(without_));
}

std::optional<std::size_t> PressTrial::find_picture(Micros frame, Micros until, Micros spacing,
                                                    const std::function<bool()>& is_enough) {
  for (bool goes_on = true; goes_on && time() < until && !(is_enough && is_enough());) {
    const Micros next = time() < 0us ? stroke_.press - frame : time() + std::max(spacing, 1us);
    goes_on = play({next, next});
    for (; same_pictures_ < std::min(with_.size(), without_.size()); ++same_pictures_) {
      const TraceFrame& shown = with_[same_pictures_];
      if (show_the_same(shown, without_[same_pictures_])) continue;
      if (shown.time < stroke_.press) throw Unsteady(shown.index);
      return shown.time <= until + spacing ? std::optional(same_pictures_) : std::nullopt;
    }
    if (pressed_.summary() || unpressed_.summary()) break;
  }
  return std::nullopt;
}

Unsteady::Unsteady(std::int64_t frame)
    : RunFailure(fmt::format(
          "the game is not deterministic, so it cannot show latency or what a press did: "
          "frame {} differs between two runs with the same input",
          frame)) {}

Rate trunk_rate(const Replay& replay, const Rate& otherwise) {
  return replay.spec.game.exists() && replay.holds_play && has_recorded_frames(replay.playback)
             ? kRecordedRate
             : otherwise;
}

}  // namespace retap::inline suite
