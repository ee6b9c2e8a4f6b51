#include "analyses/presses/moved_input.hpp"

#include <algorithm>

namespace retap::inline analyses {

Micros slowest_of(const std::vector<RunCase>& runs) {
  Micros slowest{};
  for (const RunCase& run : runs) slowest = std::max(slowest, slowest_frame(run.rate));
  return slowest;
}

std::optional<Turn> turn_for(const Trunk& trunk, const RunCase& run) {
  const bool is_the_trunks = run.rate.kind == RateKind::recorded &&
                             run.rate.sampler.value_or(trunk.spec().sampler) == Sampler::timed;
  return is_the_trunks ? std::nullopt : std::optional(Turn{{}, run.rate, run.phase});
}

Frames play_branch(Trunk& trunk, Detour detour, ChangeFeed change, Micros until) {
  detour.change = std::move(change);
  Frames frames;
  try {
    Branch(trunk, std::move(detour)).play({until}, [&](const TraceFrame& frame) {
      frames.push_back(frame);
    });
  } catch (const RunFailure&) {
    // The player gave no such input, so it shows nothing more.
  }
  return frames;
}

ChangeFeed delayed(Micros from, Micros by) {
  return edit_samples([=](Sample& sample) {
    if (sample.time >= from) sample.time += by;
    return true;
  });
}

ChangeFeed latched_to(const Frames& frames, Micros from) {
  std::vector<Micros> times;
  for (const TraceFrame& frame : frames) times.push_back(frame.time);
  return edit_samples([from, times = std::move(times)](Sample& sample) {
    const auto next = std::ranges::lower_bound(times, sample.time);
    if (sample.time >= from && next != times.end()) sample.time = *next;
    return true;
  });
}

}  // namespace retap::inline analyses
