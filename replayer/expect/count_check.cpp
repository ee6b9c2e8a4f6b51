#include <fmt/core.h>

#include <algorithm>

#include "expect/checks.hpp"
#include "expect/run_history.hpp"
#include "expect/wording.hpp"
#include "script/format_script.hpp"
#include "trace/event.hpp"

namespace retap {
namespace {

constexpr std::int64_t kOccurrencesShown = 4;

class CountCheck final : public Check {
 public:
  explicit CountCheck(const CountClaim& claim) : claim_(claim) {}

  Needs begin(const RunView& run) override {
    waits_ = run.waits;
    history_ = run.history;
    for (const std::optional<Moment>& moment : {claim_.period.from, claim_.period.to, claim_.at}) {
      if (moment) history_->cut_at(*moment);
    }
    if (claim_.at) history_->cut_at({claim_.at->offset + Micros{1}, claim_.at->anchor});
    if (claim_.frame) {
      history_->cut_at_frame(*claim_.frame);
      history_->cut_at_frame(*claim_.frame + 1);
    }
    for_any_reason_ = &history_->tally(claim_.event, {}, claim_.frame.has_value());
    counted_ = &history_->tally(claim_.event, claim_.reason, claim_.frame.has_value());
    counted_->keep_first(std::max(kOccurrencesShown, claim_.count + 1));
    return {};
  }

  std::optional<Miss> end() override {
    const std::int64_t last_frame = history_->last_frame()->index;
    if (claim_.frame && (claim_.frame > last_frame || claim_.frame < history_->first_frame())) {
      return Miss{expected(),
                  fmt::format("there is no such frame: the run has frames {} to {}",
                              history_->first_frame(), last_frame),
                  {last_frame}};
    }
    const std::int64_t count = counted_->count(span());
    why_never_ = count == 0 ? why_never() : "";
    could_fail_ |= why_never_.empty();
    const std::int64_t order = count - claim_.count;
    if (satisfies(claim_.relation, order)) return std::nullopt;

    const Clue clue = history_->clue(claim_.event, period(), wanted_time());
    const TraceEvent* near = count == 0 ? near_miss() : nullptr;
    const bool too_few = order < 0 || claim_.relation == Relation::greater;
    const bool near_is_nearer = near != nullptr && (claim_.at || claim_.frame) && clue.is_drop() &&
                                distance(focus_on(*near)) <= distance(clue.focus());
    if (too_few && clue.is_drop() && !near_is_nearer) {
      return Miss{expected(), actual(count, near) + clue.words(), clue.focus()};
    }
    const TraceEvent* telling = count > 0 ? first_too_many_or_last() : near;
    return Miss{expected(), actual(count, near),
                telling != nullptr ? focus_on(*telling) : clue.focus(wanted_time())};
  }

  [[nodiscard]] std::string why_unchecked() const override { return could_fail_ ? "" : why_never_; }

 private:
  [[nodiscard]] Span period() const {
    const Period& period = claim_.period;
    return {period.from ? waits_->time_of(*period.from).count() : INT64_MIN,
            period.to ? waits_->time_of(*period.to).count() : INT64_MAX};
  }

  [[nodiscard]] Span span() const {
    if (!claim_.frame && !claim_.at) return period();
    const std::int64_t at = claim_.frame ? *claim_.frame : wanted_time().count();
    return {at, at + 1};
  }

  [[nodiscard]] Micros wanted_time() const {
    return waits_->time_of(claim_.at.value_or(claim_.period.from.value_or(Moment{})));
  }

  /// Why no game could have had the event there.
  [[nodiscard]] std::string why_never() const {
    const EventStage stage = claim_.event.type.stage;
    if (stage == EventStage::screen && !history_->has_input()) {
      return "screen:change answers a press, and the test has none";
    }
    if (claim_.frame) return {};
    if (span().from >= span().to) return "its period ends before it starts";
    if ((!is_game_stage(stage) && stage != EventStage::screen) || history_->has_frame_in(span())) {
      return {};
    }
    return fmt::format("a game's events carry their frame's time, and no run has a frame{}",
                       format_conditions(claim_));
  }

  [[nodiscard]] const TraceEvent* first_too_many_or_last() const {
    const std::vector<const TraceEvent*> first = counted_->first(span(), claim_.count + 1);
    return std::ssize(first) > claim_.count ? first.back() : counted_->last(span());
  }

  [[nodiscard]] std::int64_t distance(const Focus& event) const {
    if (claim_.frame) return std::abs(*event.frame - *claim_.frame);
    return std::abs((event.time - wanted_time()).count());
  }

  /// The event, but not as the claim narrows it.
  [[nodiscard]] const TraceEvent* near_miss() const {
    const TraceEvent* nearest = for_any_reason_->last({INT64_MIN, span().from});
    for (const TraceEvent* after : for_any_reason_->first({span().from, INT64_MAX}, 1)) {
      if (nearest == nullptr || distance(focus_on(*after)) < distance(focus_on(*nearest))) {
        nearest = after;
      }
    }
    return nearest;
  }

  static std::string times(std::int64_t count) {
    return count == 1 ? "once" : fmt::format("{} times", count);
  }

  [[nodiscard]] std::string expected() const {
    const std::string event = format_event_pattern(claim_.event);
    const std::string conditions = format_conditions(claim_);
    if (claim_.relation == Relation::equal && claim_.count == 0) return "no " + event + conditions;
    return fmt::format("{} {}{}{}", event, relation_words(claim_.relation), times(claim_.count),
                       conditions);
  }

  [[nodiscard]] std::string actual(std::int64_t count, const TraceEvent* near) const {
    if (count == 0)
      return "none" + (near != nullptr ? "; the nearest is " + event_words(*near) : "");
    const std::vector<const TraceEvent*> shown = counted_->first(span(), kOccurrencesShown);
    if (count == 1) return "once: " + event_words(*shown.front());
    std::string text = times(count);
    for (const TraceEvent* event : shown) {
      text += (event == shown.front() ? ": at " : ", ") + format_time(event->time);
    }
    return text + (count > std::ssize(shown) ? ", ..." : "");
  }

  const CountClaim& claim_;
  const Waits* waits_ = nullptr;
  RunHistory* history_ = nullptr;
  Tally* counted_ = nullptr;
  const Tally* for_any_reason_ = nullptr;
  std::string why_never_;
  bool could_fail_ = false;  ///< in any run
};

}  // namespace

std::unique_ptr<Check> check_of(const CountClaim& claim) {
  return std::make_unique<CountCheck>(claim);
}

}  // namespace retap
