#include "latency/latency_report.hpp"

#include <algorithm>
#include <array>

#include "script/script.hpp"
#include "sdl/picture_latency.hpp"

namespace retap {
namespace {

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

}  // namespace retap
