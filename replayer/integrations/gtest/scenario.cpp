#include <algorithm>
#include <filesystem>

#include "program.hpp"
#include "script/parse_script.hpp"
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

    PlayedRun played = play_isolated(test);
    KnownNames names(test);
    for (const TraceFrame& frame : played.frames) names.add(frame);
    names.add(played.summary);
    return Trace(
        std::make_shared<Trace::Run>(Trace::Run{std::move(played.frames), std::move(names)}));
  } catch (const Error& error) {
    const Place& place = error.place();
    if (place.file.empty()) throw Error(place_, error.cause());
    if (place.file != path || place.line < 1) throw;
    throw Error(places_.at(place.line - 1), error.cause());
  }
}

}  // namespace retap::gtest
