#include "analyses/why/near_miss.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "analyses/why/why.hpp"
#include "trace/cause_index.hpp"
#include "trace/event.hpp"

namespace retap::inline analyses {
namespace {

struct Nudge {
  Stroke stroke;
  Micros press_by{};
  Micros release_by{};
};

/// Tried in turn. They grow slowly, since a nudge that goes too far misses again.
constexpr std::array kNudgeMillis{4, 12, 24, 40, 60, 90, 130, 190, 280, 400};
constexpr Micros kPrecision{100};
/// No rule of a game closes for so short a time.
constexpr Micros kIsolatedLoss{20'000};
/// How long after a press its event may still come.
constexpr Micros kAftermath{1'500'000};

struct Attempt {
  const IndexedEvent* press;
  MissKind kind;
  Nudge nudge;    ///< by nothing yet
  Micros room{};  ///< before it would meet another edge of its control
};

std::vector<Attempt> attempts_for(const Outcomes& run, const IndexedEvent& press) {
  const IndexedEvent* release = run.events.release_of(press);
  const Nudge nudge{{press.type.control, press.time, release != nullptr ? release->time : kNever}};
  Micros before = press.time;
  Micros after = kNever;
  for (const IndexedEvent& event : run.events) {
    if (event.type.stage != EventStage::input || event.type.control != press.type.control) continue;
    if (event.id < press.id && !is_press(event)) before = press.time - event.time;
    if (event.id > press.id && is_press(event))
      after = std::min(after, event.time - nudge.stroke.release);
  }
  std::vector<Attempt> attempts{{&press, MissKind::too_early, nudge, after},
                                {&press, MissKind::too_late, nudge, before}};
  if (release != nullptr) {
    attempts.insert(attempts.begin(), {&press, MissKind::too_short, nudge, after});
    attempts.push_back(
        {&press, MissKind::too_long, nudge, nudge.stroke.release - nudge.stroke.press});
  }
  return attempts;
}

Nudge nudge_by(const Attempt& attempt, Micros amount) {
  Nudge nudge = attempt.nudge;
  const bool later = attempt.kind == MissKind::too_early || attempt.kind == MissKind::too_short;
  nudge.release_by = later ? amount : -amount;
  if (attempt.kind <= MissKind::too_late) nudge.press_by = nudge.release_by;
  return nudge;
}

class Search {
 public:
  Search(const Question& question, Experiments& experiments, const ReportProgress& progress)
      : question_(question), experiments_(experiments), progress_(progress) {}

  /// The least amount above `fails` and up to `most` that brings the event.
  std::optional<Micros> least_that_works(const Attempt& attempt, Micros fails, Micros most) {
    Micros works = std::min(most, (attempt.room - Micros{1}) / kPrecision * kPrecision);
    if (works <= fails || !brings_event(attempt, works)) return std::nullopt;
    while (works - fails > kPrecision) {
      const Micros middle = (fails + works) / 2 / kPrecision * kPrecision;
      (brings_event(attempt, middle) ? works : fails) = middle;
    }
    return works;
  }

  bool works_within(const Attempt& attempt, Micros most) {
    for (Micros amount = most / 5; amount <= most && amount < attempt.room; amount += most / 5) {
      if (brings_event(attempt, amount)) return true;
    }
    return false;
  }

 private:
  bool brings_event(const Attempt& attempt, Micros amount) {
    progress_("moving the press", ++branches_, 0);
    const Nudge nudge = nudge_by(attempt, amount);
    const Micros pressed = nudge.stroke.press;
    const Micros moved = pressed + nudge.press_by;
    const Outcomes nudged = experiments_.try_input(
        move_press(nudge.stroke, nudge.press_by, nudge.release_by), pressed - kFurthestNudge,
        [&](const TrunkPress& press) {
          return press.stroke.control == nudge.stroke.control && press.stroke.press == moved;
        });
    const auto is_wanted = [&](const IndexedEvent& event) {
      return question_.event.matches(event) && event.time >= pressed - kFurthestNudge &&
             event.time <= pressed + kAftermath;
    };
    // It may also have taken the place of a later press's event.
    const auto is_its_own = [&](const IndexedEvent& event) {
      const IndexedEvent* press =
          question_.event.matches(event) ? nudged.events.find(event.press) : nullptr;
      return press != nullptr && press->name == attempt.press->name && press->time == moved;
    };
    return std::ranges::any_of(nudged.events, is_its_own) ||
           std::ranges::count_if(nudged.events, is_wanted) >
               std::ranges::count_if(experiments_.run().events, is_wanted);
  }

  const Question& question_;
  Experiments& experiments_;
  const ReportProgress& progress_;
  std::int64_t branches_ = 0;
};

}  // namespace

std::optional<NearMiss> find_near_miss(const Question& question, Experiments& experiments,
                                       std::span<const IndexedEvent* const> presses,
                                       const ReportProgress& progress) {
  std::vector<Attempt> attempts;
  for (const IndexedEvent* press : presses) {
    std::ranges::copy(attempts_for(experiments.run(), *press), std::back_inserter(attempts));
  }
  Search search(question, experiments, progress);
  std::optional<NearMiss> nearest;
  Micros fails{};
  for (const int millis : kNudgeMillis) {
    const Micros step = std::chrono::milliseconds(millis);
    for (const Attempt& attempt : attempts) {
      const Micros most = nearest ? nearest->by - kPrecision : step;
      if (const auto amount = search.least_that_works(attempt, fails, most)) {
        nearest = NearMiss{attempt.kind, *amount, *attempt.press};
      }
    }
    if (nearest) break;
    fails = step;
  }
  for (const Attempt& attempt : attempts) {
    const bool is_opposite = nearest && attempt.press->id == nearest->press.id &&
                             attempt.kind != nearest->kind &&
                             std::max(attempt.kind, nearest->kind) <= MissKind::too_late;
    if (is_opposite && nearest->by <= kIsolatedLoss)
      nearest->is_isolated = search.works_within(attempt, kIsolatedLoss);
  }
  return nearest;
}

}  // namespace retap::inline analyses
