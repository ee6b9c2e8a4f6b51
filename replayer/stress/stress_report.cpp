#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/wording.hpp"
#include "expect/wording.hpp"
#include "script/format_script.hpp"
#include "stress/stress.hpp"
#include "trace/json.hpp"

namespace retap {
namespace {

std::string rerun_of(const ScriptTest& test, const StressResult& result, const Rerun& rerun) {
  Rerun own = rerun;
  own.flags.insert(own.flags.begin(), {"--fault", std::string(fault_name(result.kind)), "--seed",
                                       std::to_string(result.failure->seed), "--seeds", "1"});
  return rerun_command(test, {}, own);
}

std::string result_words(const StressResult& result) {
  if (result.failure) return fmt::format("FAILS with seed {}", result.failure->seed);
  if (result.passed + result.inconclusive == 0) return "does not apply";
  if (result.passed == 0) return "CANNOT TELL: each seed was inconclusive";
  std::string words = "passes " + counted(result.passed, "seed");
  if (result.inconclusive > 0) words += fmt::format("; {} inconclusive", result.inconclusive);
  return words;
}

std::string indented(const std::string& lines) {
  std::string text;
  for (std::size_t start = 0, end = 0; start < lines.size(); start = end + 1) {
    end = lines.find('\n', start);
    text += (end == start ? "" : "    ") + lines.substr(start, end - start + 1);
  }
  return text;
}

std::string failure_words(const ScriptTest& test, const StressResult& result, const Rerun& rerun) {
  const StressFailure& failure = *result.failure;
  std::string text = fmt::format("\n  {}, seed {}:\n", fault_name(result.kind), failure.seed);
  for (const std::string& fault : failure.faults) text += fmt::format("    {}\n", printable(fault));
  Finding finding = failure.finding;
  finding.source.place = {};
  text += fmt::format("    at {}: {}\n\n", format_runs(failure.test, finding.fails),
                      printable(finding_words(finding)));
  return text + indented(format_script({&failure.test, 1}, {})) +
         fmt::format("\n    rerun: {}\n", rerun_of(test, result, rerun));
}

Json stress_result_json(const ScriptTest& test, const StressResult& result, const Rerun& rerun) {
  Json json{{"fault", fault_name(result.kind)},
            {"passed", result.passed},
            {"inconclusive", result.inconclusive},
            {"failure", Json()}};
  if (const std::optional<StressFailure>& failure = result.failure) {
    json["failure"] = {{"seed", failure->seed},
                       {"faults", failure->faults},
                       {"expected", failure->finding.miss.expected},
                       {"actual", failure->finding.miss.actual},
                       {"script", format_script({&failure->test, 1}, {})},
                       {"rerun", rerun_of(test, result, rerun)}};
  }
  return json;
}

}  // namespace

std::string failures_script(std::span<const StressedTest> tests, const std::string& output) {
  std::vector<ScriptTest> failing;
  for (const StressedTest& test : tests) {
    for (const StressResult& result : test.results) {
      if (!result.failure) continue;
      ScriptTest next = result.failure->test;
      // Tests of different scripts may share a name, and those of one may not.
      while (std::ranges::count(failing, next.name, &ScriptTest::name) != 0) next.name += " again";
      failing.push_back(std::move(next));
    }
  }
  return format_script(failing, std::filesystem::path(output).parent_path());
}

std::string format_stress(std::span<const StressedTest> tests, const Rerun& rerun) {
  std::string text;
  for (const auto& [test, fails, results, notes, needs_its_take] : tests) {
    text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", place_words(test->source.place),
                        quote(test->name));
    std::vector<TableRow> rows;
    rows.reserve(results.size());
    for (const StressResult& result : results) {
      rows.push_back({std::string(fault_name(result.kind)), result_words(result)});
    }
    text += format_table(rows, "  ");
    for (const std::string& note : notes) text += fmt::format("  {}\n", printable(note));
    for (const StressResult& result : results) {
      if (result.failure) text += failure_words(*test, result, rerun);
    }
  }
  return text;
}

std::string format_stress_json(std::span<const StressedTest> tests, const Rerun& rerun) {
  Json list = Json::array();
  for (const auto& [test, fails, results, notes, needs_its_take] : tests) {
    Json faults = Json::array();
    for (const StressResult& result : results) {
      faults.push_back(stress_result_json(*test, result, rerun));
    }
    list.push_back({{"name", test->name},
                    {"file", test->source.place.file},
                    {"line", test->source.place.line},
                    {"fails", fails},
                    {"faults", std::move(faults)},
                    {"notes", notes}});
  }
  return Json{{"tests", std::move(list)}}.line();
}

}  // namespace retap
