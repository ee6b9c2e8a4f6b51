#include "latency/latency_report.hpp"

#include <algorithm>
#include <array>

#include "sdl/picture_latency.hpp"

namespace retap {
namespace {

constexpr int kMostBars = 12;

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

void run_for_latency(const Replay& replay, const FrameObserver& observer) {
  if (replay.spec.game.kind != GameKind::sdl) {
    run_replay(replay, observer);
    return;
  }
  Playback quiet = replay.playback;
  quiet.open.warn = nullptr;
  run_finding_screen_changes(
      replay.spec, *play(replay.playback, replay.spec), [&] { return play(quiet, replay.spec); },
      observer);
}

}  // namespace

DelaySummary summarise(const std::vector<StageDelay>& delays) {
  return {spread_of(delays, &StageDelay::time), spread_of(delays, &StageDelay::frames),
          spread_of(delays, &StageDelay::frames_added).median > 0};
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
  for (const StageDelay& delay : delays)
    ++histogram.counts[std::max(delay.time, Micros{0}) / width];
  return histogram;
}

RateLatency measure_latency(Replay replay, const Rate& rate, int phases,
                            const FrameObserver& observer) {
  RateLatency pooled{rate, rate.kind == RateKind::recorded ? 1 : phases, {}};
  replay.spec.rate = rate;
  for (int phase = 0; phase < pooled.phases; ++phase) {
    replay.spec.phase = {phase, pooled.phases};
    StageFollower follower;
    run_for_latency(replay, [&](const TraceFrame& frame) {
      follower.add(frame);
      if (observer && phase == 0) observer(frame);
    });
    replay.playback.open.warn = nullptr;
    for (const PressLatency& control : follower.result()) {
      const auto known = std::ranges::find(pooled.controls, control.press, &PressLatency::press);
      known == pooled.controls.end() ? pooled.controls.push_back(control)
                                     : pool_stages(*known, control);
    }
  }
  return pooled;
}

}  // namespace retap
