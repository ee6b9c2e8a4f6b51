#include "shrink/notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"

namespace retap {

std::vector<std::string> notes_on(const ScriptTest& shrunk, const ScriptTest& isolated,
                                  const Smallest& smallest, bool has_good_build) {
  const Failure& failure = smallest.failure();
  const bool keeps_input = smallest.allowed() == Edits::cut_end;
  std::vector<std::string> notes;
  if (keeps_input) {
    notes.emplace_back(
        "all input up to the failure is kept, since no run passes to show which of it matters; to "
        "shrink further, name a good build with --passes-with");
  } else if (smallest.assumes_invariant()) {
    notes.emplace_back(
        "the test forbids this throughout a long play, so it is taken to be wrong after any input; "
        "if it is not, name a good build with --passes-with");
  }
  for (const TimedLine& line : shrunk.lines) {
    if (!is_play(line) || keeps_input) continue;
    notes.emplace_back(plays_only_setup(line)
                           ? "the \"play\" line stays for the take's date or bindings"
                           : "a \"play\" line stays: the failure needs more of the take than lines "
                             "can hold, such as its frames or raw values");
  }
  const auto* before = std::get_if<CountClaim>(&isolated.expectations.back().claim);
  const auto* after = std::get_if<CountClaim>(&shrunk.expectations.back().claim);
  if (failure.kind() == FindingKind::expectation && before != nullptr &&
      before->count != after->count) {
    notes.push_back(fmt::format(
        "the count went from {} to {}, which this input gives {}", before->count, after->count,
        has_good_build ? "with the good build" : "at " + format_case(*failure.passing_run())));
  }
  return notes;
}

}  // namespace retap
