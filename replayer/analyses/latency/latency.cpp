#include "analyses/latency/latency.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "script/script.hpp"
#include "suite/screen_changes.hpp"
#include "trace/event.hpp"

namespace retap::inline analyses {
namespace {

/// A press that is older than this gets no row for an event that has no cause.
constexpr Micros kLongestGuess = std::chrono::seconds(1);
constexpr int kMostBars = 12;
constexpr int kFramesBetweenReports = 64;

template <typename Amount>
Spread<Amount> spread_of(const std::vector<StageDelay>& delays, Amount StageDelay::*field) {
  std::vector<Amount> sorted;
  sorted.reserve(delays.size());
  for (const StageDelay& delay : delays) sorted.push_back(delay.*field);
  std::ranges::sort(sorted);
  const auto percentile = [&](std::size_t percent) {
    return sorted[(sorted.size() * percent + 99) / 100 - 1];
  };
  return {percentile(50), percentile(95), sorted.back()};
}

void pool_stages(PressLatency& pooled, const PressLatency& more) {
  pooled.presses += more.presses;
  pooled.unanswered += more.unanswered;
  if (!pooled.first_unanswered) pooled.first_unanswered = more.first_unanswered;
  for (const auto& [reason, count] : more.drops) pooled.drops[reason] += count;
  for (const StageLatency& stage : more.stages) {
    const auto known = std::ranges::find(pooled.stages, stage.event, &StageLatency::event);
    if (known == pooled.stages.end()) {
      pooled.stages.push_back(stage);
    } else {
      known->delays.insert(known->delays.end(), stage.delays.begin(), stage.delays.end());
      known->guessed |= stage.guessed;
    }
  }
}

void pool_controls(RateLatency& pooled, const std::vector<PressLatency>& more) {
  for (const PressLatency& control : more) {
    const auto known = std::ranges::find(pooled.controls, control.press, &PressLatency::press);
    known == pooled.controls.end() ? pooled.controls.push_back(control)
                                   : pool_stages(*known, control);
  }
}

}  // namespace

void StageFollower::add(const TraceFrame& frame) {
  causes_.add(frame);
  for (const TraceEvent& traced : frame.events) {
    const IndexedEvent& event = *causes_.find(traced.id);
    if (is_press(event)) {
      add_press(event);
    } else if (is_from_device(event) || closes_action(event)) {
      continue;  // no stage, though what it leads to answers the press
    } else if (event.press != EventId::none) {
      add_effect(event, frame.time);
    } else if (is_from_game(event) && !event.from_device) {
      add_uncaused(event, frame.time);
    }
  }
}

void StageFollower::add_press(const TraceEvent& event) {
  const std::string name = event.full_name();
  const std::size_t control =
      std::ranges::find(controls_, name, &Control::name) - controls_.begin();
  if (control == controls_.size()) controls_.push_back({name});
  std::vector<Press>& presses = controls_[control].presses;
  presses_[event.id] = {control, presses.size()};
  presses.push_back({{event.id, event.time, event.frame}});
}

StageFollower::Event& StageFollower::event_named(const std::string& name) {
  const auto [place, is_new] = event_places_.try_emplace(name, events_.size());
  if (is_new) events_.push_back({name});
  return events_[place->second];
}

void StageFollower::add_effect(const IndexedEvent& event, Micros frame_time) {
  const auto [control, place] = presses_.at(event.press);
  Press& press = controls_[control].presses[place];
  if (event.type.stage == EventStage::drop) {
    ++controls_[control].drops[event.detail];
    press.dropped = true;
    return;
  }
  event_named(event.full_name())
      .by_control[control]
      .caused.try_emplace(event.press, StageDelay{frame_time - press.at.time,
                                                  event.frame - press.at.frame,
                                                  event.frame - causes_.find(event.cause)->frame,
                                                  {phase_, press.at.time, press.at.id}});
}

void StageFollower::add_uncaused(const TraceEvent& event, Micros frame_time) {
  Event& named = event_named(event.full_name());
  // Of the presses since it last came, the latest is the likeliest, and the oldest is the worst.
  auto oldest = presses_.upper_bound(std::exchange(named.last_uncaused, event.id));
  const auto time_of = [&](const auto& press) {
    return controls_[press.first].presses[press.second].at.time;
  };
  while (oldest != presses_.end() && frame_time - time_of(oldest->second) > kLongestGuess) ++oldest;
  if (oldest != presses_.end()) named.by_control[oldest->second.first].followed_press = true;

  bool is_awaited = false;
  for (std::size_t control = 0; control < controls_.size(); ++control) {
    Stage& stage = named.by_control[control];
    stage.followed_press |= control == presses_.rbegin()->second.first;
    if (stage.uncaused_kept == controls_[control].presses.size()) continue;
    ++stage.uncaused_kept;
    is_awaited = true;
  }
  ++named.uncaused_count;
  named.uncaused.add({event.id, frame_time, event.frame}, is_awaited, causes_);
}

/// The very pairs that `expect latency` judges. But a guess gets a row only where it is likely.
StageLatency StageFollower::stage_of(std::size_t control, const Event& event) const {
  StageLatency result{event.name};
  const auto stage = event.by_control.find(control);
  if (stage == event.by_control.end()) return result;
  for (const auto& [press, delay] : stage->second.caused) result.delays.push_back(delay);

  const std::vector<Press>& presses = controls_[control].presses;
  const bool is_likely = !result.delays.empty() || stage->second.followed_press ||
                         event.uncaused_count == presses.size();
  std::vector<Occurrence> waiting;
  for (const Press& press : presses) {
    if (!is_likely || waiting.size() == event.uncaused_count) break;
    if (!press.dropped && !stage->second.caused.contains(press.at.id)) waiting.push_back(press.at);
  }
  for (const LatencyPair& pair : event.uncaused.pair_with(waiting, causes_)) {
    result.guessed = true;
    result.delays.push_back(
        {pair.time(), pair.frames(), 0, {phase_, pair.from.time, pair.from.id}});
  }
  return result;
}

PressLatency StageFollower::result_of(std::size_t control) const {
  const std::vector<Press>& presses = controls_[control].presses;
  PressLatency result{.press = controls_[control].name,
                      .presses = std::ssize(presses),
                      .drops = controls_[control].drops};
  // An event that never has a cause may have nothing to do with the press, so it counts as an
  // answer only where no other does.
  std::set<EventId> answered;
  std::set<EventId> maybe_answered;
  for (const Event& event : events_) {
    StageLatency stage = stage_of(control, event);
    if (stage.delays.empty()) continue;
    if (!has_game_ || stage_in(event.name) != EventStage::action) {
      std::set<EventId>& reached =
          event.by_control.at(control).caused.empty() ? maybe_answered : answered;
      for (const StageDelay& delay : stage.delays) reached.insert(delay.press.id);
    }
    result.stages.push_back(std::move(stage));
  }
  for (const Press& press : presses) {
    if ((answered.empty() ? maybe_answered : answered).contains(press.at.id)) continue;
    if (result.unanswered++ == 0) result.first_unanswered = {phase_, press.at.time, press.at.id};
  }
  return result;
}

std::vector<PressLatency> StageFollower::result() const {
  std::vector<PressLatency> controls;
  controls.reserve(controls_.size());
  for (std::size_t control = 0; control < controls_.size(); ++control) {
    controls.push_back(result_of(control));
  }
  return controls;
}

DelaySummary summarise(const std::vector<StageDelay>& delays) {
  return {spread_of(delays, &StageDelay::time), spread_of(delays, &StageDelay::frames),
          spread_of(delays, &StageDelay::frames_added).median};
}

Histogram make_histogram(const std::vector<StageDelay>& delays, Micros longest) {
  constexpr std::array kRoundSteps{1, 2, 5};
  Micros width{1000};
  for (Micros decade = width; longest / width >= kMostBars; decade *= 10) {
    for (const int step : kRoundSteps) {
      if (longest / width >= kMostBars) width = decade * step;
    }
  }
  Histogram histogram{width, std::vector<std::int64_t>(longest / width + 1)};
  for (const StageDelay& delay : delays) ++histogram.counts[histogram.bar_of(delay.time)];
  return histogram;
}

std::vector<RateLatency> measure_latency(Replay replay, const std::vector<Rate>& rates, int phases,
                                         const ReportProgress& progress) {
  const std::int64_t runs = count_runs(rates, phases);
  std::vector<RateLatency> results;
  results.reserve(rates.size());
  for (const Rate& rate : rates) {
    results.push_back({rate, rate.kind == RateKind::recorded ? 1 : phases, {}});
  }
  std::int64_t done = 0;
  for (RateLatency& pooled : results) {
    const std::string rate = format_rate(pooled.rate);
    replay.spec.rate = pooled.rate;
    for (int phase = 0; phase < pooled.phases; ++phase, ++done) {
      replay.spec.phase = {phase, pooled.phases};
      StageFollower follower(replay.spec.game.exists(), phase);
      const auto on_frame = [&](const TraceFrame& frame) {
        follower.add(frame);
        if (frame.index % kFramesBetweenReports != 0) return;
        const auto played = std::chrono::floor<std::chrono::seconds>(frame.time);
        progress(format_time(played) + " played at " + rate, done, runs);
      };
      const RunSummary summary = run_for_latency(replay, on_frame, progress);
      pooled.pace = summary.pace;
      if (summary.unplayed_press) pooled.quit = format_quit(summary);
      replay.playback.open.warn = nullptr;
      pool_controls(pooled, follower.result());
    }
  }
  return results;
}

}  // namespace retap::inline analyses
