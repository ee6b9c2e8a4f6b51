#include "analyses/trials/unroll.hpp"

#include <algorithm>

#include "analyses/trials/take_inputs.hpp"
#include "analyses/trials/test_edits.hpp"
#include "feeds/context_switches.hpp"
#include "feeds/take_feed.hpp"
#include "retap/bindings_file.hpp"

namespace retap::inline analyses {
namespace {

/// A `play` cannot be empty.
constexpr Micros kShortestPlay{1};

constexpr std::array<std::optional<Fixed>, 4> kTolerances{std::nullopt, InputDetail{}.tolerance,
                                                          Fixed{10'000}, Fixed{0}};

/// What a test's takes give it besides input.
struct TakeSetup {
  RunSpec spec;
  std::optional<TimedLine> line;  ///< brings it all, from the first take that has any
};

TakeSetup setup_of(const ScriptTest& test) {
  TakeSetup setup;
  setup.spec.setup.settings = test.settings.game_settings;
  if (!test.settings.bindings.empty()) {
    setup.spec.bindings = std::make_shared<const Bindings>(load_bindings(test.settings.bindings));
  }
  for (auto line = test.lines.rbegin(); line != test.lines.rend(); ++line) {
    const auto* take = std::get_if<PlayStep>(&line->step);
    if (take == nullptr || test.settings.restore) continue;
    const std::unique_ptr<RecordSource> source = open_input(take->path, {take->map});
    if (!source->header().play) continue;
    adopt_play(source->header(), take->path, setup.spec);
    setup.line = {{}, PlayStep{take->path, {}, kShortestPlay}, line->source};
  }
  return setup;
}

/// Input that follows a sync point counts from when the game reached it, as in a replay.
class SyncClock {
 public:
  SyncClock() = default;
  SyncClock(std::vector<Micros> recorded, std::vector<Micros> reached)
      : recorded_(std::move(recorded)), reached_(std::move(reached)) {
    recorded_.resize(std::min(recorded_.size(), reached_.size()));
  }

  void move(TimedLine& line) const {
    const Micros end = played(end_of(line));
    line.at.offset = played(line.at.offset);
    if (InputStep* step = input_of(line)) step->duration = end - line.at.offset;
  }

 private:
  [[nodiscard]] Micros played(Micros time) const {
    const auto next =
        static_cast<std::size_t>(std::ranges::lower_bound(recorded_, time) - recorded_.begin());
    if (next > 0) time += reached_[next - 1] - recorded_[next - 1];
    return next < recorded_.size() ? std::min(time, reached_[next]) : time;
  }

  std::vector<Micros> recorded_;
  std::vector<Micros> reached_;
};

std::vector<TimedLine> unrolled_lines(const ScriptTest& test, const InputDetail& detail,
                                      const SyncClock& clock) {
  std::vector<TimedLine> lines;
  for (const TimedLine& line : test.lines) {
    if (!is_play(line)) {
      lines.push_back(line);
      continue;
    }
    for (TimedLine& input : take_inputs(std::get<PlayStep>(line.step), line.at.offset, detail)) {
      if (line.at.anchor.empty()) clock.move(input);
      input.at.anchor = line.at.anchor;
      input.source.place.line = line.source.place.line;
      lines.push_back(std::move(input));
    }
  }
  sort_lines(lines);
  return lines;
}

void leave_out_recorded(ScriptTest& test) {
  const auto is_recorded = [](const Rate& rate) { return rate.kind == RateKind::recorded; };
  std::erase_if(test.settings.rates, is_recorded);
  std::erase_if(test.expectations, [&](const Expectation& expectation) {
    return !expectation.on.empty() && std::ranges::all_of(expectation.on, is_recorded);
  });
  for (Expectation& expectation : test.expectations) std::erase_if(expectation.on, is_recorded);
}

}  // namespace

ScriptTest without_restore(ScriptTest test) {
  if (!test.settings.restore) return test;
  PlayStep take{test.settings.restore->take};
  if (!test.lines.empty()) take.to = std::max(test.settings.restore->at, kShortestPlay);
  test.lines.insert(test.lines.begin(), {{}, take, test.settings.sources.restore});
  test.settings.restore.reset();
  return test;
}

std::vector<Micros> sync_times(const ScriptTest& test) {
  std::vector<Micros> times;
  for (const TimedLine& line : test.lines) {
    const auto* take = std::get_if<PlayStep>(&line.step);
    if (take == nullptr || !line.at.anchor.empty()) continue;
    const std::unique_ptr<RecordSource> source = open_input(take->path, {take->map});
    for (std::span<const Record> records;
         source->header().play && !(records = source->read()).empty();) {
      for (const Record& record : records) {
        const bool is_played = record.time >= take->from && record.time < take->to.value_or(kNever);
        if (record.kind == RecordKind::sync && is_played) {
          times.push_back(record.time - take->from + line.at.offset);
        }
      }
    }
  }
  std::ranges::sort(times);
  return times;
}

bool unroll(const ScriptTest& test, const TestCheck& accept, const UnrollOptions& options) {
  const SyncClock clock =
      options.syncs.empty() ? SyncClock() : SyncClock(sync_times(test), options.syncs);
  const TakeSetup setup = setup_of(test);
  const bool has_game = test.settings.game.exists();
  ScriptTest unrolled = test;
  leave_out_recorded(unrolled);
  if (unrolled.settings.rates.empty()) return false;
  if (setup.line && has_game) {
    unrolled.settings.game_settings = setup.spec.setup.settings;
    const auto seed = static_cast<std::int64_t>(setup.spec.setup.seed);
    if (!test.settings.seed && seed >= 0) unrolled.settings.seed = seed;
  }
  for (const std::optional<Fixed> tolerance : kTolerances) {
    if (!tolerance && options.keeps_axes) continue;
    unrolled.lines = unrolled_lines(
        test,
        {.tolerance = tolerance, .commands = !has_game, .bindings = setup.spec.bindings.get()},
        clock);
    if (accept(unrolled)) return true;
    if (!setup.line) continue;
    unrolled.lines.insert(unrolled.lines.begin(), *setup.line);
    if (accept(unrolled)) return true;
  }
  return false;
}

bool cut_enters_contexts(const ScriptTest& test) {
  if (test.settings.game.exists()) return false;
  const std::shared_ptr<const Bindings> bindings = setup_of(test).spec.bindings;
  return bindings && actions_switch_contexts(*bindings);
}

bool plays_only_setup(const TimedLine& line) {
  const auto* take = std::get_if<PlayStep>(&line.step);
  return take != nullptr && take->to == kShortestPlay;
}

}  // namespace retap::inline analyses
