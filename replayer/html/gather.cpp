#include "html/gather.hpp"

#include "suite/worker_pool.hpp"

namespace retap::html {
namespace {

/// Ends a run just before the frame in which its game is known to break.
struct LastGoodFrame {};

/// The trace, the raw input and the breakage, with a line feed after each of the first two.
std::string play_in_worker(const ShownRun& run, const Interest& interest, std::int64_t last_frame,
                           Pulse& pulse) {
  Timeline timeline(interest);
  const auto on_frame = [&](const TraceFrame& frame) {
    timeline.add(frame);
    pulse.end_frame(frame.index, frame.time);
    if (frame.index == last_frame) throw LastGoodFrame{};
  };
  std::string breakage;
  try {
    run.play({on_frame, [&](const Sample& sample) { timeline.add(sample); },
              [&](const Bindings& bindings) { timeline.use(bindings); }});
  } catch (const LastGoodFrame&) {
    breakage.clear();  // the first try knows it
  } catch (const std::exception& failure) {
    breakage = failure.what();
  }
  return timeline.finish_trace() + '\n' + timeline.finish_raw() + '\n' + breakage;
}

JobResult play_isolated(const ShownRun& run, const Interest& interest, std::int64_t last_frame) {
  JobPlan plan{.count = 1};
  plan.job = [&](std::size_t /*index*/, Pulse& pulse) {
    return play_in_worker(run, interest, last_frame, pulse);
  };
  plan.patience = [&](std::size_t /*index*/) {
    // A game's process is timed by its adapter. Packing a long run takes a moment after its end.
    const bool is_process = run.game == GameKind::run || run.game == GameKind::sdl;
    return Patience{is_process ? kNever : run.timeout.value_or(Patience{}.limit),
                    std::chrono::seconds(5)};
  };
  JobResult only;
  run_jobs(plan, [&](std::size_t /*index*/, JobResult result) { only = std::move(result); });
  return only;
}

}  // namespace

GatheredRun gather(const ShownRun& run, const Interest& interest) {
  JobResult result = play_isolated(run, interest, -1);
  const std::string crash = result.breakage;
  if (!result.reply && result.progress.frame >= 0) {
    result = play_isolated(run, interest, result.progress.frame);
  }
  if (!result.reply) return {.breakage = crash};
  const std::string& reply = *result.reply;
  const std::size_t raw = reply.find('\n') + 1;
  const std::size_t breakage = reply.find('\n', raw) + 1;
  return {reply.substr(0, raw - 1), reply.substr(raw, breakage - raw - 1),
          crash.empty() ? reply.substr(breakage) : crash};
}

}  // namespace retap::html
