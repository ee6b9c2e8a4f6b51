#include "analyses/compare/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/compare/event_differences.hpp"
#include "analyses/compare/parting.hpp"
#include "analyses/compare/value_differences.hpp"
#include "base/wording.hpp"
#include "games/run_game.hpp"
#include "retap/bindings_file.hpp"
#include "run/edited_feed.hpp"
#include "script/script.hpp"
#include "trace/event.hpp"

namespace retap::inline analyses {
namespace {

/// How long before a difference that has no causes a press is still worth showing.
constexpr Micros kRecent{1'000'000};

/// All that came of the press in this run, and the event itself if the press is not its cause.
Story story_in(const Outcomes& run, const IndexedEvent* press, EventId event_id) {
  const IndexedEvent* own_press = press != nullptr ? same_press(run, *press) : nullptr;
  Story story = own_press != nullptr ? run.events.effects_of(*own_press) : Story{};
  if (const IndexedEvent* event = run.events.find(event_id)) {
    for (const TraceEvent& link : run.events.causes_of(*event)) {
      if (std::ranges::count(story, link.id, &TraceEvent::id) == 0) story.push_back(link);
    }
  }
  std::ranges::sort(story, {}, &TraceEvent::id);
  return story;
}

Outcomes outcomes_around(const StoredRun& run, Micros at) {
  return gather_outcomes(
      [&](const FrameObserver& observer) { return run.play_again(observer); },
      [&](const IndexedEvent& event) { return std::chrono::abs(event.at - at) <= kLongestShift; });
}

/// Fills in the stories and the remark.
void explain_difference(const RunPair& pair, FirstDifference& first) {
  const Difference& difference = first.difference;
  const Outcomes reference = outcomes_around(pair.reference, difference.at);
  const Outcomes run = outcomes_around(pair.run, difference.at);
  const bool in_reference = difference.in_run == EventId::none;
  const Outcomes& holder = in_reference ? reference : run;
  const IndexedEvent* event =
      holder.events.find(in_reference ? difference.in_reference : difference.in_run);
  const IndexedEvent* press = event != nullptr ? holder.events.find(event->press) : nullptr;
  if (event == nullptr || event->press == EventId::none) {
    press = holder.events.latest(difference.at, kRecent, is_press);
    if (press != nullptr) first.remark = "No press is known to cause it; this is the latest one.";
  }
  first.in_reference = story_in(reference, press, difference.in_reference);
  first.in_run = story_in(run, press, difference.in_run);

  if (press == nullptr ||
      (difference.in_run != EventId::none) == (difference.in_reference != EventId::none))
    return;
  const bool lacks_in_run = in_reference || event->type.stage == EventStage::drop;
  const Outcomes& lacking = lacks_in_run ? run : reference;
  if (const IndexedEvent* own_press = same_press(lacking, *press)) {
    const std::string unseen = unseen_press_words(lacking, *own_press);
    if (!unseen.empty()) first.remark = "Where it is lost, " + unseen + ".";
  }
}

Sampler sampler_of(const RunSpec& spec) { return spec.rate.sampler.value_or(spec.sampler); }

std::optional<Difference> ending_difference(const RunPair& pair, bool same_length) {
  const Micros horizon = pair.horizon();
  const PlayedFrame& last = pair.run.last_frame;
  Difference difference{
      .kind = DifferenceKind::ending, .at = horizon, .time = last.time - (last.at - horizon)};
  if (difference.time < Micros{0}) difference.time = last.time;  // past another sync point
  const Micros shift = last.at - pair.reference.last_frame.at;
  const auto slack = [&] {
    PairWindow window = window_on(pair.reference, pair.run);
    window.move_to(horizon);
    return window.span_of_frames(horizon, kFramesOfSlack);
  };
  if (!pair.run.failure.empty()) {
    difference.words = pair.run.failure;
  } else if (!pair.reference.failure.empty()) {
    difference.words = "in the reference, " + pair.reference.failure;
  } else if (same_length && std::chrono::abs(shift) > slack()) {
    difference.words = shift < Micros{0} ? "the game stopped early" : "the reference stopped early";
  } else if (pair.run.summary.unplayed_press) {
    difference.words = format_quit(pair.run.summary) + ", so the rest was not compared";
  } else {
    return std::nullopt;
  }
  return difference;
}

class Comparer {
 public:
  Comparer(const CompareRequest& request, const ReportProgress& progress)
      : request_(request), progress_(progress) {}

  Comparison compare_all() {
    const bool two_sides = request_.sides.size() == 2;
    std::vector<ComparedRun> runs;
    runs.reserve(count_runs(request_.rates, request_.phases));
    if (!two_sides) result_.reference = reference_rate(request_.rates);
    for (const RunCase& run : cases_of({.rates = request_.rates, .phases = request_.phases})) {
      if (run.rate == result_.reference && run.phase.index == 0) continue;
      runs.push_back({request_.sides.size() - 1, run.rate, run.phase});
    }
    if (runs.empty()) {
      throw Error(
          "there is nothing to compare: name two --rates, or more --phases, or two sides "
          "by giving --game, --bindings, --sampler or one --set twice");
    }
    total_ = std::ssize(runs) + (two_sides ? std::ssize(runs) : 1);

    std::optional<StoredRun> shared;
    if (!two_sides)
      judge_each_press(shared.emplace(play({0, *result_.reference, {0, request_.phases}})));
    for (const ComparedRun& run : runs) {
      const ComparedRun reference = two_sides
                                        ? ComparedRun{0, run.rate, run.phase}
                                        : ComparedRun{0, *result_.reference, {0, request_.phases}};
      if (two_sides) shared = play(reference);
      compare_pair(reference, *shared, run, play(run));
    }
    for (RateComparison& rate : result_.rates) {
      std::ranges::stable_sort(rate.differences, {},
                               [](const auto& entry) { return rank_of(entry.difference); });
    }
    if (result_.presses.answered > 0) {
      result_.coverage.saw_outcome = true;
    } else if (!result_.first && result_.coverage.saw_outcome && has_game()) {
      result_.coverage.saw_outcome = !prints_the_same_without_input(runs.back());
    }
    if (!result_.differs()) result_.why_undecided = why_undecided();
    return std::move(result_);
  }

 private:
  void judge_each_press(const StoredRun& reference) {
    PressQuestion& question = result_.question.emplace(
        press_question(request_.sides.front().replay, request_.rates, request_.phases));
    question.ignored = request_.ignored;
    question.tolerance = request_.tolerance.value_or(kUsualTolerance);
    if (question.replay.spec.game.kind->has_pictures)
      result_.coverage.leave_out(
          kScreenHash, "no two rates draw the same pictures, so they count only press by press");
    const Rate& trunk = question.replay.spec.rate;
    if (trunk == result_.reference) {
      result_.presses = judge_presses(question, reference, progress_);
      return;
    }
    ++total_;
    const StoredRun recorded = play({0, trunk, {}});
    result_.presses = judge_presses(question, recorded, progress_);
    if (recorded.failure.empty() && !recorded.summary.unplayed_press) return;
    result_.presses.why_unjudged =
        "at the recorded frames, " +
        (recorded.failure.empty() ? format_quit(recorded.summary) : first_line(recorded.failure));
    result_.presses.notes.push_back(result_.presses.why_unjudged +
                                    ", so no later press was judged");
  }

  [[nodiscard]] std::string why_undecided() const {
    // With several rates, the other phases of the reference's own say nothing about them.
    const auto shows_something = [&](const RateComparison& rate) {
      return rate.phases_at_one_rate < rate.phases &&
             (request_.rates.size() == 1 || rate.rate != result_.reference);
    };
    const Pace& pace = result_.reference_pace;
    if (std::ranges::none_of(result_.rates, shows_something)) {
      return pace.is_own() ? fmt::format(
                                 "the game paces itself, and ran at {:.1f} Hz each time. "
                                 "Compare with a lower rate",
                                 pace.hertz())
                           : "the runs had the very same frames";
    }
    if (!result_.presses.why_unjudged.empty()) return result_.presses.why_unjudged;
    if (result_.coverage.saw_outcome) return {};
    return has_game()
               ? "no press changed what the game showed or reported within 400 ms of its release, "
                 "and once the input began it reported nothing that could be compared"
               : "the input led to no action. Name a game, or --bindings";
  }

  [[nodiscard]] bool has_game() const { return request_.sides.back().replay.spec.game.exists(); }

  /// A title or a timer's line says nothing of what the game made of its input.
  [[nodiscard]] bool prints_the_same_without_input(const ComparedRun& run) const {
    Replay replay = replay_of(request_, run);
    if (!replay.spec.game.kind->prints ||
        std::ranges::any_of(result_.coverage.values,
                            [](const auto& value) { return value.first != kExitStatus; }))
      return false;
    replay.playback.open.warn = nullptr;
    std::array<std::size_t, 2> lines{};
    const auto hash_lines = [](std::size_t& hash) -> FrameObserver {
      return [&hash](const TraceFrame& frame) {
        for (const TraceEvent& event : frame.events) {
          if (is_from_game(event))
            hash = hash * 31 + std::hash<std::string>{}(event.name) + frame.index;
        }
      };
    };
    replay.spec.length = fast_forward(replay.spec, feed_of(replay), hash_lines(lines[0])).length;
    bool had_input = false;
    const ChangeFeed idle = edit_samples([&](const Sample& sample) {
      had_input |= sample.kind == SampleKind::value;
      return sample.kind != SampleKind::value;
    });
    try {
      fast_forward(
          replay.spec, [&] { return idle(feed_of(replay)(), {}); }, hash_lines(lines[1]));
    } catch (const RunFailure&) {
      return false;
    }
    return had_input && lines[0] == lines[1];
  }

  StoredRun play(const ComparedRun& run) {
    Replay replay = replay_of(request_, run);
    if (done_ > 0) {
      replay.playback.open.warn = nullptr;
    } else {
      replay.spec.options.watch_samples = [this](const Sample& sample) {
        if (sample.kind == SampleKind::value && sample.value != Fixed{})
          first_input_ = std::min(first_input_, sample.time);
      };
    }
    progress_(format_compared_run(request_, run), done_++, total_);
    return store(replay);
  }

  /// Only two sides have the same frames, and so pictures to compare.
  [[nodiscard]] StoredRun store(const Replay& replay) const {
    return StoredRun([&](const FrameObserver& observer) {
      return result_.reference ? fast_forward(replay.spec, feed_of(replay), observer)
                               : run_replay(replay, observer);
    });
  }

  [[nodiscard]] CommonGround common_of(const ComparedRun& reference, const StoredRun& ours,
                                       const ComparedRun& run, const StoredRun& theirs) const {
    const RunSpec one = replay_of(request_, reference).spec;
    const RunSpec other = replay_of(request_, run).spec;
    const auto schedule_of = [](const RunSpec& spec) {
      Rate rate = spec.rate;
      rate.sampler.reset();
      return std::pair(rate, spec.phase.index);
    };
    const auto is_timed = [](const RunSpec& spec) {
      return sampler_of(spec) == Sampler::timed && spec.rate.kind != RateKind::recorded;
    };
    const auto text_of = [](const StoredRun& outcomes) {
      return outcomes.summary.bindings ? format_bindings(*outcomes.summary.bindings) : "";
    };
    const bool frames = schedule_of(one) == schedule_of(other);
    return {frames,
            frames ? sampler_of(one) == sampler_of(other) : is_timed(one) && is_timed(other),
            text_of(ours) == text_of(theirs),
            request_.ignored,
            request_.tolerance,
            has_game()};
  }

  void compare_pair(const ComparedRun& reference, const StoredRun& ours, const ComparedRun& run,
                    const StoredRun& theirs) {
    const CommonGround common = common_of(reference, ours, run, theirs);
    const RunPair pair{ours, theirs, common};
    std::vector<Difference> differences = event_differences(pair, result_.coverage);
    std::ranges::move(value_differences(pair, result_.coverage), std::back_inserter(differences));
    const bool same_length =
        (reference.rate.kind == RateKind::recorded) == (run.rate.kind == RateKind::recorded);
    if (auto ending = ending_difference(pair, same_length)) differences.push_back(*ending);

    std::optional<Difference> drift;
    if (result_.reference) {
      drift = keep_faults(differences, pair, run, request_, result_, first_input_);
    } else {
      std::erase_if(differences, [&](const Difference& one) {
        return !one.drifting.empty() && !common.samples;
      });
    }
    pool(run, differences);
    if (std::optional<Difference>& known = result_.rates.back().drift;
        drift && (!known || drift->at < known->at))
      known = drift;
    result_.reference_pace = ours.summary.pace;
    result_.rates.back().pace = theirs.summary.pace;
    if (result_.reference && had_one_rate(ours.summary.pace, theirs.summary.pace)) {
      ++result_.rates.back().phases_at_one_rate;
    }
    if (differences.empty()) return;
    const Difference& first = *std::ranges::min_element(differences, {}, rank_of);
    if (result_.first && rank_of(result_.first->difference) <= rank_of(first)) return;
    explain_difference(pair, result_.first.emplace(FirstDifference{first, reference, run}));
  }

  void pool(const ComparedRun& run, const std::vector<Difference>& differences) {
    if (result_.rates.empty() || result_.rates.back().rate != run.rate) {
      result_.rates.push_back({run.rate});
    }
    RateComparison& rate = result_.rates.back();
    ++rate.phases;
    rate.differing_phases += differences.empty() ? 0 : 1;
    std::map<std::tuple<DifferenceKind, std::string, std::string>, std::size_t> known;
    for (const auto& [difference, phases] : rate.differences) {
      known.try_emplace({difference.kind, difference.name, difference.other}, known.size());
    }
    for (const Difference& difference : differences) {
      const auto found = known.find({difference.kind, difference.name, difference.other});
      if (found == known.end()) {
        rate.differences.push_back({difference, {run.phase.index}});
      } else {
        rate.differences[found->second].phases.push_back(run.phase.index);
      }
    }
  }

  const CompareRequest& request_;
  const ReportProgress& progress_;
  std::int64_t done_ = 0;
  std::int64_t total_ = 0;
  Micros first_input_ = kNever;
  Comparison result_;
};

}  // namespace

Comparison compare(const CompareRequest& request, const ReportProgress& progress) {
  for (const Rate& rate : request.rates) {
    if (std::ranges::count(request.rates, rate) > 1) {
      throw Error(fmt::format("--rates names {} twice", format_rate(rate)));
    }
  }
  return Comparer(request, progress).compare_all();
}

Replay replay_of(const CompareRequest& request, const ComparedRun& run) {
  Replay replay = request.sides[run.side].replay;
  replay.spec.rate = run.rate;
  replay.spec.phase = run.phase;
  return replay;
}

std::string format_compared_run(const CompareRequest& request, const ComparedRun& run) {
  const std::string& label = request.sides[run.side].label;
  return (label.empty() ? "" : label + " at ") + format_case({run.rate, run.phase});
}

}  // namespace retap::inline analyses
