#include <fmt/core.h>

#include "expect/checks.hpp"
#include "expect/clue.hpp"
#include "expect/wording.hpp"
#include "script/format_script.hpp"

namespace retap {
namespace {

constexpr std::size_t kOccurrencesShown = 4;

class CountCheck final : public Check {
 public:
  explicit CountCheck(const CountClaim& claim) : claim_(claim) {}

  void begin(const RunView& run) override { run_ = {run.waits}; }

  void add(const TraceFrame& frame) override {
    run_.last_frame = frame.index;
    if (!run_.first_frame) run_.first_frame = frame.index;
    for (const TraceEvent& event : frame.events) {
      if (claim_.event.matches(event)) {
        counts(event) ? add_occurrence(event) : add_near_miss(event);
      } else if (run_.count <= claim_.count && run_.waits->holds(claim_.period, event.time)) {
        run_.clue.consider(event, claim_.event, wanted_time());
      }
    }
  }

  std::optional<Miss> end() override {
    if (claim_.frame && (claim_.frame > run_.last_frame || claim_.frame < run_.first_frame)) {
      return Miss{expected(),
                  fmt::format("there is no such frame: the run has frames {} to {}",
                              *run_.first_frame, run_.last_frame),
                  {run_.last_frame}};
    }
    const std::int64_t order = run_.count - claim_.count;
    if (satisfies(claim_.relation, order)) return std::nullopt;
    const bool too_few = order < 0 || claim_.relation == Relation::greater;
    const bool blames_drop = too_few && run_.clue.is_drop() && !near_miss_is_nearer();
    if (!blames_drop) return Miss{expected(), actual(), focus()};
    return Miss{expected(), actual() + run_.clue.words(), run_.clue.focus()};
  }

 private:
  struct Run {
    const Waits* waits = nullptr;
    std::int64_t count = 0;
    std::optional<std::int64_t> first_frame{};
    std::int64_t last_frame = 0;
    std::vector<TraceEvent> shown{};
    std::optional<Focus> telling{};         ///< the first one too many, else the last
    std::optional<TraceEvent> near_miss{};  ///< the event, but not as the claim narrows it
    Clue clue{};
  };

  [[nodiscard]] bool counts(const TraceEvent& event) const {
    return run_.waits->holds(claim_.period, event.time) &&
           (!claim_.at || event.time == run_.waits->time_of(*claim_.at)) &&
           (!claim_.frame || event.frame == claim_.frame) &&
           (claim_.reason.empty() || event.detail == claim_.reason);
  }

  void add_occurrence(const TraceEvent& event) {
    if (run_.shown.size() < kOccurrencesShown) run_.shown.push_back(event);
    if (run_.count++ <= claim_.count) run_.telling = focus_on(event);
  }

  [[nodiscard]] Micros wanted_time() const {
    return run_.waits->time_of(claim_.at.value_or(claim_.period.from.value_or(Moment{})));
  }

  [[nodiscard]] std::int64_t distance(const Focus& event) const {
    if (claim_.frame) return std::abs(*event.frame - *claim_.frame);
    return std::abs((event.time - wanted_time()).count());
  }

  void add_near_miss(const TraceEvent& event) {
    if (!run_.near_miss || distance(focus_on(event)) < distance(focus_on(*run_.near_miss))) {
      run_.near_miss = event;
    }
  }

  [[nodiscard]] bool near_miss_is_nearer() const {
    return run_.count == 0 && run_.near_miss && (claim_.at || claim_.frame) &&
           distance(focus_on(*run_.near_miss)) <= distance(run_.clue.focus());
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

  [[nodiscard]] std::string actual() const {
    if (run_.count == 0) {
      return "none" + (run_.near_miss ? "; the nearest is " + event_words(*run_.near_miss) : "");
    }
    if (run_.count == 1) return "once: " + event_words(run_.shown.front());
    std::string text = times(run_.count);
    for (const TraceEvent& event : run_.shown) {
      text += (&event == run_.shown.data() ? ": at " : ", ") + format_time(event.time);
    }
    return text + (run_.count > std::ssize(run_.shown) ? ", ..." : "");
  }

  [[nodiscard]] Focus focus() const {
    if (run_.telling) return *run_.telling;
    return run_.near_miss ? focus_on(*run_.near_miss) : run_.clue.focus(wanted_time());
  }

  const CountClaim& claim_;
  Run run_;
};

}  // namespace

std::unique_ptr<Check> check_of(const CountClaim& claim) {
  return std::make_unique<CountCheck>(claim);
}

}  // namespace retap
