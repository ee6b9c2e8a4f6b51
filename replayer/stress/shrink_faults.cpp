#include "stress/shrink_faults.hpp"

#include <algorithm>
#include <numeric>

#include "inputs/timeline.hpp"
#include "trials/baseline.hpp"
#include "trials/reduce.hpp"

namespace retap {
namespace {

class FaultShrinker {
 public:
  FaultShrinker(const ScriptTest& test, std::vector<Fault> faults, Failure failure, Trials& trials)
      : test_(test),
        kept_(all_lines(test)),
        faults_(std::move(faults)),
        failure_(std::move(failure)),
        trials_(trials) {}

  StressFailure shrink(bool inputs_too) {
    const bool repeats = failure_.shows_in(version(kept_, faults_), trials_);
    if (repeats) drop_faults();
    if (repeats && inputs_too && !sums_up_input(version(kept_, {}).expectations.back().claim)) {
      drop_inputs();
      drop_faults();
    }
    StressFailure shrunk{.test = version(kept_, faults_)};
    for (const Fault& fault : faults_) shrunk.faults.push_back(fault.words);
    return shrunk;
  }

 private:
  ScriptTest version(const std::vector<std::size_t>& kept, const std::vector<Fault>& faults) {
    ScriptTest test = failure_.isolate(with_faults(test_, kept, faults));
    cover_watched_times(test, trials_);
    return test;
  }

  void drop_faults() {
    faults_ = reduce(faults_, [&](const std::vector<Fault>& rest) {
      return !rest.empty() && failure_.shows_in(version(kept_, rest), trials_);
    });
  }

  void drop_inputs() {
    const auto waits = [&](const std::vector<std::size_t>& kept) {
      return std::ranges::count_if(kept,
                                   [&](std::size_t line) { return is_wait(test_.lines[line]); });
    };
    kept_ = reduce(kept_, [&](const std::vector<std::size_t>& rest) {
      return waits(rest) == waits(kept_) && failure_.shows_in(version(rest, faults_), trials_) &&
             trials_.run_edited(version(rest, {})).status == TestStatus::passed;
    });
  }

  const ScriptTest& test_;
  std::vector<std::size_t> kept_;
  std::vector<Fault> faults_;
  Failure failure_;
  Trials& trials_;
};

}  // namespace

std::vector<std::size_t> all_lines(const ScriptTest& test) {
  std::vector<std::size_t> lines(test.lines.size());
  std::iota(lines.begin(), lines.end(), 0);
  return lines;
}

StressFailure shrink_faults(const ScriptTest& test, std::vector<Fault> faults, Failure failure,
                            bool inputs_too, Trials& trials) {
  return FaultShrinker(test, std::move(faults), std::move(failure), trials).shrink(inputs_too);
}

}  // namespace retap
