#include "compare/comparison_report.hpp"
#include "trace/json.hpp"

namespace retap {
namespace {

Json difference_json(const Difference& difference) {
  return {{"kind", difference_kind_name(difference.kind)},
          {"name", difference.name},
          {"t_us", difference.time.count()},
          {"count", difference.count},
          {"effects", difference.effects},
          {"text", difference_words(difference)}};
}

Json run_json(const CompareRequest& request, const ComparedRun& run, const Story& story) {
  return {{"side", request.sides[run.side].label},
          {"rate", format_rate(run.rate)},
          {"phase", format_phase(run.phase)},
          {"events", events_json(story)}};
}

Json compared_json(const Coverage& coverage) {
  Json values = Json::array();
  for (const auto& [name, apart] : coverage.values)
    values.push_back({{"name", name}, {"apart", apart}});
  return {{"events", coverage.events}, {"values", values}};
}

Json left_out_json(const Coverage& coverage) {
  Json list = Json::array();
  for (const auto& [reason, names] : coverage.left_out) {
    for (const std::string& name : names) list.push_back({{"name", name}, {"why", reason}});
  }
  return list;
}

Json rate_json(const RateComparison& rate) {
  Json differences = Json::array();
  for (const auto& [difference, phases] : rate.differences) {
    Json& in_phases = differences.push_back(difference_json(difference))["in_phases"] =
        Json::array();
    for (const int phase : phases) in_phases.push_back(format_phase({phase, rate.phases}));
  }
  return {{"rate", format_rate(rate.rate)},
          {"real_hz", rate.pace.hertz()},
          {"phases", rate.phases},
          {"differing_phases", rate.differing_phases},
          {"differences", differences}};
}

}  // namespace

std::string format_comparison_json(const CompareRequest& request, const Comparison& comparison,
                                   const std::string& program) {
  Json report{
      {"same", comparison.is_same()},
      {"undecided", comparison.why_undecided.empty() ? Json() : Json(comparison.why_undecided)},
      {"compared", compared_json(comparison.coverage)},
      {"left_out", left_out_json(comparison.coverage)},
      {"reference_hz", comparison.reference_pace.hertz()},
      {"reference",
       comparison.reference ? format_rate(*comparison.reference) : request.sides[0].label},
      {"rates", Json::array()},
      {"first", nullptr}};
  for (const RateComparison& rate : comparison.rates) report["rates"].push_back(rate_json(rate));
  if (const auto& first = comparison.first) {
    report["first"] = difference_json(first->difference);
    report["first"].update(
        {{"reference", run_json(request, first->reference, first->in_reference)},
         {"run", run_json(request, first->run, first->in_run)},
         {"notes", first->remark.empty() ? Json::array() : Json::array({first->remark})},
         {"next", next_command(request, *first, program)}});
  }
  return report.line();
}

}  // namespace retap
