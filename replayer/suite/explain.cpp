#include "suite/explain.hpp"

#include <algorithm>
#include <ranges>

#include "base/output_file.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

std::string value_to_show(const ScriptTest& test, const Finding& finding) {
  if (finding.kind > FindingKind::requirement) return {};
  const Claim& claim = test.expectations[finding.index].claim;
  return std::holds_alternative<SnapshotClaim>(claim) ? Evidence::kEveryValue
                                                      : mentions_of(claim).value;
}

void explain_run(const ScriptTest& test, TestPlayer& player, std::size_t run,
                 Fingerprint first_time, const std::vector<Finding*>& findings) {
  std::vector<Evidence> evidence;
  evidence.reserve(findings.size());
  for (const Finding* finding : findings) {
    evidence.emplace_back(finding->miss.focus, value_to_show(test, *finding));
  }
  std::optional<OutputFile> trace;
  if (const std::string folder = player.artifacts(run); !folder.empty()) {
    make_folder(folder);
    trace.emplace(folder + "/trace.jsonl", FileRole::artifact);
  }
  Fingerprint second_time;
  CauseIndex causes;
  try {
    player.play(
        run, {},
        [&](const TraceFrame& frame) {
          causes.add(frame);
          for (Evidence& each : evidence) each.add(frame, causes);
          second_time.add(frame);
          if (trace) trace->write(format_frame_json(frame));
        },
        [&] { return std::ranges::count_if(evidence, &Evidence::has_reached_focus); });
  } catch (const RunFailure&) {
    second_time = {};  // the first run did not break
  }
  if (trace) trace->commit();
  for (std::size_t index = 0; index < findings.size(); ++index) {
    // A snapshot that does not exist yet differs nowhere in particular.
    const bool is_of_whole_trace = value_to_show(test, *findings[index]) == Evidence::kEveryValue;
    if (is_of_whole_trace && !findings[index]->miss.focus.frame) continue;
    findings[index]->frames = evidence[index].frames();
    findings[index]->causes = evidence[index].causes();
    if (second_time == first_time) continue;
    findings[index]->hints.emplace_back(
        "the frames shown are from a second run, which differed from the first; unless only its "
        "loading varies, the game is not deterministic");
  }
}

}  // namespace

void explain_findings(const ScriptTest& test, TestPlayer& player,
                      const std::map<std::size_t, Fingerprint>& first_runs,
                      std::vector<Finding>& findings) {
  std::map<std::size_t, std::vector<Finding*>> by_run;
  for (Finding& finding : findings | std::views::take(kFindingsExplained)) {
    if (finding.kind <= FindingKind::gap) by_run[finding.fails.front()].push_back(&finding);
  }
  for (const auto& [run, of_run] : by_run)
    explain_run(test, player, run, first_runs.at(run), of_run);
}

}  // namespace retap
