#include "analyses/compare/parting.hpp"

#include <algorithm>
#include <array>

#include "analyses/compare/event_differences.hpp"
#include "analyses/compare/value_differences.hpp"
#include "analyses/presses/moved_input.hpp"
#include "analyses/trials/failure.hpp"
#include "games/run_game.hpp"
#include "suite/press_trial.hpp"

namespace retap::inline analyses {
namespace {

// A difference that follows a drift is asked again, by a run that changes its rate this long before
// it and goes on for so long after. A borderline press explains what differs for as long.
constexpr Micros kBeforeDifference = std::chrono::seconds{1};
constexpr Micros kAfterDifference = std::chrono::seconds{2};
constexpr int kMostAskedAgain = 3;

/// The same for a value that drifts.
constexpr Micros kDriftTime = std::chrono::seconds{5};

bool follows_input(const std::string& name, const Frames& run, const Frames& with_later_input) {
  const auto value_in = [&](const TraceFrame& frame) {
    const auto found = std::ranges::find(frame.values, name, &TraceValue::name);
    return found != frame.values.end() ? std::optional(found->value) : std::nullopt;
  };
  return !std::ranges::equal(run, with_later_input, {}, value_in, value_in);
}

/// Whether a value that has drifted apart by `time` does so again, from the reference's state
/// before that.
bool drifts_again(const PressQuestion& question, const RunCase& run, const std::string& value,
                  Micros time) {
  RunSpec spec = question.replay.spec;
  spec.rate = run.rate.kind == RateKind::recorded ? kRecordedRate : question.runs.front().rate;
  Trunk trunk(spec, quiet_feed_of(question.replay));
  const Micros slow = slowest_of({question.runs.front(), run});
  const Micros from = std::max(time - kDriftTime, spec.start());
  EffectSpan span{from, time + 4 * slow, slow};
  const auto play = [&](const RunCase& frames, ChangeFeed change) {
    const TrunkPress moment{.stroke = {.press = time}, .leaves_at = from};
    return play_branch(trunk, moment.detour(turn_for(trunk, frames)), std::move(change),
                       span.until + span.margin());
  };
  const Frames slower = play(run, {});

  const RunCase& reference = question.runs.front();
  const std::array references{play(reference, {}), play(reference, delayed(from, slow)),

                              play(reference, latched_to(slower, from))};
  if (follows_input(value, references[0], references[1])) {
    for (const TraceFrame& frame : slower)
      span.edges += std::ranges::count_if(frame.events, is_from_device);
  }
  return value_difference(value, slower, references, span, question.tolerance).has_value();
}

class FaultFinder {
 public:
  FaultFinder(const CompareRequest& request, const Comparison& result, Micros first_input)
      : request_(request), result_(result), first_input_(first_input) {}

  /// Whether the difference comes again, in a run that has the reference's frames until shortly
  /// before.
  [[nodiscard]] bool differs_again(const Difference& difference, const StoredRun& reference,
                                   const ComparedRun& run, const CommonGround& common) const {
    Replay replay = replay_of(request_, {0, *result_.reference, {}});
    replay.playback.open.warn = nullptr;
    const Micros start = replay.spec.start();
    if (run.rate.kind == RateKind::recorded)
      return false;  // its presses were judged at those very frames
    replay.spec.turns = {
        {std::max(start, difference.time - kBeforeDifference), run.rate, run.phase}};
    replay.spec.length = std::min(difference.time + kAfterDifference, reference.summary.length);
    const StoredRun turned([&](const FrameObserver& observer) {
      return fast_forward(replay.spec, feed_of(replay), observer);
    });
    Coverage unused;
    const RunPair pair{reference, turned, common};
    const std::vector<Difference> again = difference.kind == DifferenceKind::value
                                              ? value_differences(pair, unused)
                                              : event_differences(pair, unused);
    return std::ranges::any_of(again, [&](const Difference& other) {
      return other.name == difference.name && other.drifting.empty();
    });
  }

  /// The first fault, what the first eaten press lacks, and a crash. An event has causes to show,
  /// so it stands for a value that differs with it, or before that press.
  [[nodiscard]] std::vector<Difference> faults_to_list(const std::vector<Difference>& all,
                                                       std::optional<Difference> fault,
                                                       bool is_first) const {
    const auto is_event = [](const Difference& one) { return one.kind < DifferenceKind::value; };
    const auto eaten = std::ranges::find_if(all, [&](const Difference& one) {
      return is_event(one) &&
             std::ranges::any_of(result_.presses.findings, [&](const PressFinding& press) {
               return press.fault == PressFault::eaten && one.time >= press.stroke.press &&
                      one.time <= press.shows_at + kSameMoment;
             });
    });
    if (fault && fault->kind == DifferenceKind::value) {
      const auto event = std::ranges::find_if(all, [&](const Difference& one) {
        return is_event(one) && (std::chrono::abs(one.at - fault->at) <= kSameMoment ||
                                 (is_first && eaten != all.end()));
      });
      if (event != all.end()) fault = *event;
    }
    std::vector<Difference> listed;
    const auto list = [&](const Difference& one) {
      const auto is_same = [&](const Difference& other) {
        return other.kind == one.kind && other.name == one.name;
      };
      if (std::ranges::none_of(listed, is_same)) listed.push_back(one);
    };
    if (fault) list(*fault);
    if (eaten != all.end()) list(*eaten);
    const auto ending = std::ranges::find(all, DifferenceKind::ending, &Difference::kind);
    if (!listed.empty() && ending != all.end()) list(*ending);
    return listed;
  }

  /// Keeps the first difference that is the game's doing, and gives any drift that comes before it.
  std::optional<Difference> keep_first_fault(std::vector<Difference>& differences,
                                             const RunPair& pair, const ComparedRun& run) const {
    std::vector<Micros> borderline;
    for (const PressFinding& finding : result_.presses.findings) {
      if (finding.fault == PressFault::borderline) borderline.push_back(finding.stroke.press);
    }
    std::ranges::stable_sort(differences, {}, [](const Difference& one) {
      return std::pair(rank_of(one).second, rank_of(one).first);
    });
    std::optional<Difference> drift;
    std::optional<Difference> fault;
    int asked = 0;
    for (const Difference& difference : differences) {
      const auto after = std::ranges::upper_bound(borderline, difference.time + kSameMoment);
      const bool follows_borderline = after != borderline.begin();
      bool is_fault = !drift && !follows_borderline &&
                      (difference.drifting.empty() || difference.time < first_input_);
      const auto is_effect = [&](const PressFinding& finding) {
        return finding.fault == PressFault::other_effect && !finding.value.empty() &&
               finding.value == difference.drifting && finding.stroke.press <= difference.time;
      };
      is_fault |= std::ranges::any_of(result_.presses.findings, is_effect);
      if (difference.kind == DifferenceKind::ending) {
        is_fault = !drift || !pair.run.failure.empty() || !pair.reference.failure.empty();
      } else if (!is_fault &&
                 !(follows_borderline && difference.time - after[-1] <= kAfterDifference) &&
                 asked++ < kMostAskedAgain) {
        is_fault = difference.drifting.empty()
                       ? differs_again(difference, pair.reference, run, pair.common)
                       : drifts_again(*result_.question, {run.rate, run.phase}, difference.drifting,
                                      difference.time);
      }
      if (is_fault) {
        fault = difference;
        break;
      }
      if (!drift) drift = difference;
    }
    differences = faults_to_list(differences, fault, !drift);
    return drift;
  }

 private:
  const CompareRequest& request_;
  const Comparison& result_;
  Micros first_input_;
};

}  // namespace

std::pair<bool, Micros> rank_of(const Difference& difference) {
  const bool is_drop = stage_in(difference.name) == EventStage::drop;
  return {difference.kind == DifferenceKind::value,
          difference.at + (is_drop ? Micros{250'000} : Micros{0})};
}

std::optional<Difference> keep_faults(std::vector<Difference>& differences, const RunPair& pair,
                                      const ComparedRun& run, const CompareRequest& request,
                                      const Comparison& comparison, Micros first_input) {
  return FaultFinder(request, comparison, first_input).keep_first_fault(differences, pair, run);
}

}  // namespace retap::inline analyses
