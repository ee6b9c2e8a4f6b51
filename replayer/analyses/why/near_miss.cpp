#include "analyses/why/near_miss.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>

#include "analyses/why/why.hpp"
#include "run/feed.hpp"
#include "trace/cause_index.hpp"
#include "trace/event.hpp"

namespace retap::inline analyses {
namespace {

/// One press, moved. Its times are play times.
struct Nudge {
  ControlRef control;
  Micros press{};
  Micros release{};  ///< `kNever` if it has none
  Micros press_by{};
  Micros release_by{};
};

/// A take's input, but for one press.
class NudgedFeed final : public Feed {
 public:
  NudgedFeed(std::unique_ptr<Feed> feed, const Nudge& nudge)
      : feed_(std::move(feed)), nudge_(nudge) {}

  const Cue* peek() override;
  void pop() override { moved_.empty() ? feed_->pop() : moved_.pop_front(); }
  bool waiting() override { return feed_->waiting(); }
  std::optional<Micros> next_frame_mark() override { return feed_->next_frame_mark(); }
  Micros default_end() override { return feed_->default_end(); }
  void on_start(const Bindings& bindings) override { feed_->on_start(bindings); }
  void on_sync(std::string_view name, Micros time) override { feed_->on_sync(name, time); }
  void on_frame(const TraceFrame& frame) override;
  void on_end(Micros time) override { feed_->on_end(time); }

 private:
  void move_press();
  [[nodiscard]] Micros moved_time(Micros at) const;

  std::unique_ptr<Feed> feed_;
  Nudge nudge_;
  PlayClock clock_;
  bool done_ = false;
  std::deque<Cue> moved_;  ///< all the cues around the press, in their new order
};

const Cue* NudgedFeed::peek() {
  if (!done_) {
    const Cue* cue = feed_->peek();
    const Micros first = nudge_.press + std::min(nudge_.press_by, Micros{0});
    if (cue != nullptr && clock_.play_time(cue->sample.device_time()) >= first) move_press();
  }
  return moved_.empty() ? feed_->peek() : &moved_.front();
}

void NudgedFeed::move_press() {
  done_ = true;
  const Micros last = nudge_.release == kNever
                          ? nudge_.press + std::max(nudge_.press_by, Micros{0})
                          : nudge_.release + std::max(nudge_.release_by, Micros{0});
  for (; feed_->peek() != nullptr; feed_->pop()) {
    Cue cue = *feed_->peek();
    Sample& sample = cue.sample;
    const Micros at = clock_.play_time(sample.device_time());
    if (at > last) break;
    if (is_sample_of(nudge_.control, sample)) sample.time += moved_time(at) - at;
    moved_.push_back(std::move(cue));
  }
  std::ranges::stable_sort(moved_, {}, [](const Cue& cue) { return cue.sample.time; });
}

/// An analog control has samples around its press too, and they all keep their order.
Micros NudgedFeed::moved_time(Micros at) const {
  const Micros press = nudge_.press + nudge_.press_by;
  const Micros release = nudge_.release + nudge_.release_by;
  if (at < nudge_.press) return std::min(at, press);
  if (at < nudge_.release) return std::min(at + nudge_.press_by, release);
  return at == nudge_.release ? release : std::max(at, release);
}

void NudgedFeed::on_frame(const TraceFrame& frame) {
  clock_.add(frame);
  feed_->on_frame(frame);
}

/// Tried in turn. They grow slowly, since a nudge that goes too far misses again.
constexpr std::array kNudgeMillis{4, 12, 24, 40, 60, 90, 130, 190, 280, 400};
constexpr Micros kPrecision{100};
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
  const Nudge nudge{press.type.control, press.at, release != nullptr ? release->at : kNever};
  Micros before = press.time;
  Micros after = kNever;
  for (const IndexedEvent& event : run.events) {
    if (event.type.stage != EventStage::input || event.type.control != press.type.control) continue;
    if (event.id < press.id && !is_press(event)) before = press.at - event.at;
    if (event.id > press.id && is_press(event)) after = std::min(after, event.at - nudge.release);
  }
  std::vector<Attempt> attempts{{&press, MissKind::too_early, nudge, after},
                                {&press, MissKind::too_late, nudge, before}};
  if (release != nullptr) {
    attempts.insert(attempts.begin(), {&press, MissKind::too_short, nudge, after});
    attempts.push_back({&press, MissKind::too_long, nudge, nudge.release - nudge.press});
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
  Search(const Question& question, const Outcomes& run, const ReportProgress& progress)
      : question_(question), run_(run), progress_(progress) {}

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

 private:
  bool brings_event(const Attempt& attempt, Micros amount) {
    progress_("moving the press", ++replays_, 0);
    const Nudge nudge = nudge_by(attempt, amount);
    const Outcomes nudged = try_input(question_, [&](std::unique_ptr<Feed> take) {
      return std::make_shared<NudgedFeed>(std::move(take), nudge);
    });

    const auto is_wanted = [&](const IndexedEvent& event) {
      return question_.event.matches(event) && event.at >= nudge.press - kFurthestNudge &&
             event.at <= nudge.press + kAftermath;
    };
    // It may also have taken the place of a later press's event.
    const auto is_its_own = [&](const IndexedEvent& event) {
      const IndexedEvent* press =
          question_.event.matches(event) ? nudged.events.find(event.press) : nullptr;
      return press != nullptr && press->name == attempt.press->name &&
             press->at == nudge.press + nudge.press_by;
    };
    return std::ranges::any_of(nudged.events, is_its_own) ||
           std::ranges::count_if(nudged.events, is_wanted) >
               std::ranges::count_if(run_.events, is_wanted);
  }

  const Question& question_;
  const Outcomes& run_;
  const ReportProgress& progress_;
  std::int64_t replays_ = 0;
};

}  // namespace

std::optional<NearMiss> find_near_miss(const Question& question, const Outcomes& run,
                                       std::span<const IndexedEvent* const> presses,
                                       const ReportProgress& progress) {
  std::vector<Attempt> attempts;
  for (const IndexedEvent* press : presses) {
    std::ranges::copy(attempts_for(run, *press), std::back_inserter(attempts));
  }
  Search search(question, run, progress);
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
  return nearest;
}

}  // namespace retap::inline analyses
