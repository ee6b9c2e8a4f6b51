#include <algorithm>
#include <filesystem>

#include "program.hpp"
#include "script/parse_script.hpp"
#include "suite/worker.hpp"
#include "trace_run.hpp"

namespace retap::gtest {
namespace {

/// Where a scenario would be as a script, which its paths start from.
std::string script_path() {
  std::filesystem::path folder = program().scripts;
  if (!std::filesystem::is_directory(folder)) folder = folder.parent_path();
  return folder / "scenario";
}

}  // namespace

Scenario::Scenario(std::string_view lines, const Caller& caller)
    : place_(caller.place), text_("test scenario\n" + std::string(lines) + '\n') {
  places_.resize(std::ranges::count(text_, '\n'), place_);
}

Scenario& Scenario::at(Micros time, std::string_view step, const Caller& caller) {
  text_ += "at " + format_time(time) + ' ' + std::string(step) + '\n';
  places_.resize(std::ranges::count(text_, '\n'), caller.place);
  return *this;
}

Trace Scenario::run(std::string_view rate) const {
  const std::string path = script_path();
  try {
    std::vector<ScriptTest> tests = parse_script(text_, {path, 1}).tests;
    ScriptTest& test = tests.front();
    if (tests.size() > 1 || !test.expectations.empty()) {
      throw Error("a scenario has settings and input only; check its trace with matchers");
    }
    test.settings.rates = {parse_rate(rate)};
    test.settings.phases = 1;

    const auto played = std::make_shared<Trace::Run>(Trace::Run{{}, KnownNames(test)});
    RunSummary summary;
    const Watchers watch{
        .frame =
            [&](const TraceFrame& frame) { played->names.add(played->frames.emplace_back(frame)); },
        .bindings =
            [&](const Bindings& used) {
              summary.bindings = std::make_shared<const Bindings>(used);
            }};
    const Reply reply =
        run_in_worker({PlayTest{borrow(test)}, {.registered = &program().games}}, watch);
    reply.throw_failure();
    summary.game.names = reply.names;
    played->names.add(summary);
    return Trace(played);
  } catch (const Error& error) {
    const Place& place = error.place();
    if (place.file.empty()) throw Error(place_, error.cause());
    if (place.file != path || place.line < 1) throw;
    throw Error(places_.at(place.line - 1), error.cause());
  }
}

}  // namespace retap::gtest
