#include <fmt/core.h>

#include <algorithm>

#include "expect/checks.hpp"
#include "expect/gauge.hpp"
#include "expect/wording.hpp"
#include "script/format_script.hpp"

namespace retap {
namespace {

/// It holds if no two runs are further apart than the tolerance. Those that stray from the median
/// are blamed.
class SameValueCheck final : public Check {
 public:
  explicit SameValueCheck(const SameValueClaim& claim) : measure_(claim.measure) {}

  Needs begin(const RunView& run) override {
    gauge_.emplace(measure_, run);
    current_ = {run.index, run.run};
    return gauge_->needs();
  }

  bool add_frame(const TraceFrame& frame) override { return gauge_->add(frame); }

  std::optional<Miss> end() override {
    current_.reading = gauge_->finish();
    if (const std::string why = gauge_->why_no_result(); !why.empty()) {
      return Miss{measure_words(measure_) + format_scope(measure_) + ", to compare between runs",
                  why, current_.reading.focus()};
    }
    results_.push_back(current_);
    return std::nullopt;
  }

  std::optional<Disagreement> conclude(bool /*whole*/) override {
    if (results_.empty()) return std::nullopt;
    std::vector<Result> sorted = results_;
    std::ranges::stable_sort(sorted, std::less{},
                             [](const Result& result) { return result.value(); });
    if (agree(sorted.front(), sorted.back())) return std::nullopt;
    Disagreement disagreement = strays_from(sorted[sorted.size() / 2]);
    if (disagreement.runs.empty()) disagreement = strays_from(sorted.front());
    if (sorted.size() > 2 && std::holds_alternative<double>(sorted.back().value())) {
      disagreement.miss.actual += fmt::format("\nlowest {}; highest {}", with_case(sorted.front()),
                                              with_case(sorted.back()));
    }
    return disagreement;
  }

 private:
  struct Result {
    std::size_t index = 0;
    RunCase run{};
    Reading reading{};

    [[nodiscard]] const Value& value() const { return *reading.value; }
  };

  [[nodiscard]] bool agree(const Result& one, const Result& other) const {
    return compare_values(one.value(), other.value(), measure_.tolerance) == 0;
  }

  static std::string with_case(const Result& result) {
    return value_words(result.value()) + " at " + format_case(result.run);
  }

  [[nodiscard]] Miss difference(const Result& norm, const Result& odd) const {
    const bool is_number = std::holds_alternative<double>(norm.value());
    return {fmt::format("{}{} to be as at {}: {}{}", measure_words(measure_),
                        format_scope(measure_), format_case(norm.run), value_words(norm.value()),
                        is_number ? fmt::format(" +- {}", measure_.tolerance) : ""),
            reading_words(odd.reading, measure_.scope), odd.reading.focus()};
  }

  [[nodiscard]] Disagreement strays_from(const Result& norm) const {
    Disagreement disagreement{.reference = norm.index};
    for (const Result& result : results_) {
      if (agree(norm, result)) continue;
      if (disagreement.runs.empty()) disagreement.miss = difference(norm, result);
      disagreement.runs.push_back(result.index);
    }
    return disagreement;
  }

  const Measure& measure_;
  std::optional<Gauge> gauge_;
  Result current_;
  std::vector<Result> results_;
};

}  // namespace

std::unique_ptr<Check> check_of(const SameValueClaim& claim) {
  return std::make_unique<SameValueCheck>(claim);
}

}  // namespace retap
