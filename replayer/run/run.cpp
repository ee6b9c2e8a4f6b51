#include "run/run.hpp"

#include <fmt/core.h>

#include "retap/bindings_file.hpp"
#include "run/run_loop.hpp"

namespace retap {
namespace {

std::shared_ptr<const Bindings> choose_bindings(const RunSpec& spec, const GameInfo& game) {
  if (spec.bindings) return spec.bindings;
  // A sweep runs one game thousands of times, and parsing would cost more than a short run.
  thread_local std::string last_text;
  thread_local std::shared_ptr<const Bindings> last_parsed;
  if (!last_parsed || game.bindings != last_text) {
    last_parsed =
        std::make_shared<const Bindings>(parse_bindings(game.bindings, "the game's own bindings"));
    last_text = game.bindings;
  }
  return last_parsed;
}

RunSummary run_with(const RunSpec& spec, Game& game, Feed& feed, LiveFeed* live,
                    RestorePoint* point, const FrameObserver& observer) {
  GameInfo info = game.describe();
  const std::shared_ptr<const Bindings> bindings = choose_bindings(spec, info);
  if (live != nullptr) live->on_game(info);
  feed.on_start(*bindings);

  RunLoop loop({spec, *bindings, game, feed, live, observer});
  if (point != nullptr) {
    point->history->on_start(*bindings);
    loop.restore(*point);
  }
  game.run(loop);
  RunSummary summary = loop.finish();
  summary.bindings = bindings;
  summary.game = std::move(info);
  return summary;
}

}  // namespace

std::string format_quit(const RunSummary& summary) {
  const std::optional<Micros> press = summary.unplayed_press;
  return fmt::format("the game quit at {}{}", format_time(summary.last_frame_time),
                     press ? ", before the press at " + format_time(*press) : "");
}

RunSummary run_loop(const RunSpec& spec, Game& game, Feed& feed, RestorePoint* point,
                    const FrameObserver& observer) {
  return run_with(spec, game, feed, nullptr, point, observer);
}

RunSummary run_live(RunSpec spec, Game& game, LiveFeed& feed, const FrameObserver& observer) {
  spec.rate = {.kind = RateKind::recorded};
  return run_with(spec, game, feed, &feed, nullptr, observer);
}

Micros next_frame_time(Schedule& schedule, const GameKind& game, Micros begin, Micros end) {
  return game.paces_itself ? std::max(schedule.next_after(begin), end + Micros{1})
                           : schedule.next_after(end);
}

}  // namespace retap
