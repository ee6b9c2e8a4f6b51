#include "shrink/notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"

namespace retap {

std::vector<std::string> notes_on(const ScriptTest& shrunk, const ScriptTest& isolated,
                                  const Failure& failure, bool has_good_build) {
  std::vector<std::string> notes;
  if (std::ranges::all_of(shrunk.lines, is_wait) && !shrunk.settings.restore && !has_good_build &&
      failure.kind() != FindingKind::breakage) {
    notes.emplace_back(
        "it fails with no input at all; say what must happen with \"require\", or name a good "
        "build with --passes-with");
  } else if (failure.is_vague() && !has_good_build) {
    notes.emplace_back(
        "no rate passes, so this may fail only for want of the input that was taken out, even once "
        "the game is mended; expect \"each\" press to be answered, or name a good build with "
        "--passes-with");
  }
  for (const TimedLine& line : shrunk.lines) {
    if (!is_play(line)) continue;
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
