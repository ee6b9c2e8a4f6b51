#include <fmt/core.h>

#include <cmath>

#include "expect/checks.hpp"
#include "expect/gauge.hpp"
#include "expect/wording.hpp"
#include "script/format_script.hpp"

namespace retap {
namespace {

bool value_meets(const ValueClaim& claim, const Value& value) {
  const std::optional<int> order = compare_values(value, claim.value, claim.measure.tolerance);
  return order && satisfies(claim.relation, *order);
}

std::string expected_value(const ValueClaim& claim) {
  const bool shows_tolerance =
      std::holds_alternative<double>(claim.value) &&
      (claim.relation <= Relation::unequal || claim.measure.tolerance != kDefaultTolerance);
  return fmt::format("{} to be {}{}{}{}", measure_words(claim.measure),
                     relation_words(claim.relation), value_words(claim.value),
                     shows_tolerance ? fmt::format(" +- {}", claim.measure.tolerance) : "",
                     format_scope(claim.measure));
}

Miss value_miss(const ValueClaim& claim, const Reading& reading, const char* preface = "") {
  std::string actual = preface + reading_words(reading, claim.measure.scope);
  if (reading.value->index() != claim.value.index()) {
    actual += std::holds_alternative<double>(claim.value) ? ", which is text, not a number"
                                                          : ", which is a number, not text";
  }
  const bool is_strict = claim.relation == Relation::less || claim.relation == Relation::greater;
  if (is_strict && *reading.value != claim.value &&
      compare_values(*reading.value, claim.value, claim.measure.tolerance) == 0) {
    actual += fmt::format(", which is equal to it within {}", claim.measure.tolerance);
  }
  return {expected_value(claim), actual, reading.focus()};
}

/// At a time, a step or the end, or in total.
class OneReadingCheck final : public Check {
 public:
  explicit OneReadingCheck(const ValueClaim& claim) : claim_(claim) {}

  Needs begin(const RunView& run) override { return gauge_.emplace(claim_.measure, run).needs(); }
  bool add_frame(const TraceFrame& frame) override { return gauge_->add(frame); }

  std::optional<Miss> end() override {
    const Reading& reading = gauge_->finish();
    if (const std::string why = gauge_->why_no_result(); !why.empty()) {
      return Miss{expected_value(claim_), why, reading.focus()};
    }
    if (value_meets(claim_, *reading.value)) return std::nullopt;
    return value_miss(claim_, reading);
  }

 private:
  const ValueClaim& claim_;
  std::optional<Gauge> gauge_;
};

/// `always` and `eventually`, which see each frame and each fixed step within it.
class EveryReadingCheck final : public Check {
 public:
  explicit EveryReadingCheck(const ValueClaim& claim) : claim_(claim) {}

  Needs begin(const RunView& run) override {
    run_ = {run.waits};
    return gauge_.emplace(claim_.measure, run).needs();
  }

  bool add_frame(const TraceFrame& frame) override {
    gauge_->add(frame);
    const Period& period = claim_.measure.period;
    if (!run_.waits->holds(period, frame.time)) return false;
    // The steps of a period's first frame may lie before its start.
    const bool sees_steps = !claim_.measure.slope && (run_.had_frame || !period.from);
    run_.had_frame = true;
    for (const TraceValue& change : frame.values) {
      if (sees_steps && change.step && change.name == claim_.measure.name) {
        judge({change.value, frame.index, frame.time, change.step});
      }
    }
    if (gauge_->now().value) judge(gauge_->now());
    return always() ? !run_.telling : !run_.ever_met;
  }

  std::optional<Miss> end() override {
    if (!run_.ever_met && !run_.telling) {
      const Micros from = run_.waits->time_of(claim_.measure.period.from.value_or(Moment{}));
      return Miss{expected_value(claim_),
                  run_.had_frame ? "not reported" : "no frame falls in that period",
                  {.time = from}};
    }
    if (always()) {
      return run_.telling ? std::optional(value_miss(claim_, *run_.telling)) : std::nullopt;
    }
    if (run_.ever_met) return std::nullopt;
    return value_miss(claim_, *run_.telling, "never; the nearest is ");
  }

 private:
  struct Run {
    const Waits* waits = nullptr;
    bool had_frame = false;
    bool ever_met = false;
    std::optional<Reading> telling{};  ///< `always`: the first miss. `eventually`: the nearest.
  };

  [[nodiscard]] bool always() const { return claim_.measure.scope == Scope::always; }

  [[nodiscard]] double distance(const Reading& reading) const {
    const double* actual = std::get_if<double>(&*reading.value);
    const double* wanted = std::get_if<double>(&claim_.value);
    return actual != nullptr && wanted != nullptr ? std::abs(*actual - *wanted) : HUGE_VAL;
  }

  void judge(const Reading& reading) {
    if (value_meets(claim_, *reading.value)) {
      run_.ever_met = true;
    } else if (!run_.telling || (!always() && distance(reading) < distance(*run_.telling))) {
      run_.telling = reading;
    }
  }

  const ValueClaim& claim_;
  std::optional<Gauge> gauge_;
  Run run_;
};

}  // namespace

std::unique_ptr<Check> check_of(const ValueClaim& claim) {
  if (claim.measure.scope >= Scope::always) return std::make_unique<EveryReadingCheck>(claim);
  return std::make_unique<OneReadingCheck>(claim);
}

}  // namespace retap
