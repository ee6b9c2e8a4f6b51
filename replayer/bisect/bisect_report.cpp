#include <fmt/core.h>

#include "bisect/bisect.hpp"
#include "expect/wording.hpp"
#include "trace/json.hpp"

namespace retap {
namespace {

Json commit_json(const Commit& commit) {
  return {{"commit", commit.hash}, {"subject", commit.subject}};
}

Json marking_json(const Marking& marking) {
  return {{"mark", mark_name(marking.mark)}, {"why", marking.why}, {"notes", marking.paces}};
}

std::string format_paces(const Marking& marking) {
  std::string text;
  for (const std::string& pace : marking.paces) text += "  " + pace + '\n';
  return text;
}

}  // namespace

std::string format_tested(const TestedCommit& tested) {
  const auto& [commit, marking] = tested;
  const std::string why = printable(first_line(marking.why));
  return fmt::format("{:<4}  {}  {}{}\n", mark_name(marking.mark), commit.hash.substr(0, 10),
                     printable(commit.subject), marking.mark == Mark::skip ? " (" + why + ")" : "");
}

std::string format_bisection(const Bisection& bisection) {
  if (bisection.suspects.size() > 1) {
    std::string text = "\nskipped commits hide the first bad one, which is one of these:\n";
    for (const Commit& commit : bisection.suspects) {
      text += fmt::format("{}  {}\n", commit.hash, printable(commit.subject));
    }
    return text;
  }
  const Commit& first = bisection.suspects.at(0);
  Marking marking;
  for (const TestedCommit& tested : bisection.tested) {
    if (tested.commit.hash == first.hash) marking = tested.marking;
  }
  return fmt::format("\nthe first bad commit is {}\n  {}\n{}{}\n", quote(first.subject),
                     printable(marking.why), format_paces(marking), first.hash);
}

std::string format_bisection_json(const Bisection& bisection) {
  Json tested = Json::array();
  for (const auto& [commit, marking] : bisection.tested) {
    tested.push_back(commit_json(commit)).update(marking_json(marking));
  }
  Json suspects = Json::array();
  for (const Commit& commit : bisection.suspects) suspects.push_back(commit_json(commit));
  const bool found = bisection.suspects.size() == 1;
  return Json{{"tested", std::move(tested)},
              {"suspects", std::move(suspects)},
              {"first_bad", found ? Json(bisection.suspects[0].hash) : Json()}}
      .line();
}

std::string format_marking(const Marking& marking, bool json) {
  if (json) return marking_json(marking).line();
  const std::string heading = first_line(marking.why);
  return fmt::format("{}{}{}{}\n", mark_name(marking.mark), marking.why.empty() ? "" : ": ",
                     printable(heading), marking.why.substr(heading.size())) +
         format_paces(marking);
}

}  // namespace retap
