#include "base/quoting.hpp"
#include "report/test_report.hpp"

namespace retap {
namespace {

std::string command_for(const ScriptTest& test, const Rerun& rerun,
                        const std::vector<std::string>& own_flags) {
  // The line picks the test, where its name may be part of others'. The filter says which it is,
  // and refuses another that an edit has moved there.
  const Place& place = test.source.place;
  std::vector<std::string> words = rerun.command;
  words.push_back((place.file.starts_with('-') ? "./" : "") + place.file + ':' +
                  std::to_string(place.line));
  if (!test.name.starts_with('-') && printable(test.name) == test.name) {
    words.insert(words.end(), {"--filter", test.name});
  }
  words.insert(words.end(), own_flags.begin(), own_flags.end());
  words.insert(words.end(), rerun.flags.begin(), rerun.flags.end());
  return shell_line(words);
}

}  // namespace

std::string rerun_command(const ScriptTest& test, const Finding& finding, const Rerun& rerun) {
  if (finding.fails.empty()) return command_for(test, rerun, {});
  const std::vector<RunCase> cases = cases_of(test.settings);
  const RunCase& failing = cases[finding.fails.front()];
  // A `same` that found no value in a run fails there alone.
  const RunCase& compared = finding.reference ? cases[*finding.reference] : failing;
  std::vector<std::string> flags{"--rate", format_rate(failing.rate)};
  if (compared.rate != failing.rate)
    flags.insert(flags.end(), {"--rate", format_rate(compared.rate)});
  if (test.settings.phases > 1) flags.insert(flags.end(), {"--phase", format_phase(failing.phase)});
  if (compared.phase != failing.phase) {
    flags.insert(flags.end(), {"--phase", format_phase(compared.phase)});
  }
  return command_for(test, rerun, flags);
}

std::string accept_command(const ScriptTest& test, const Rerun& rerun) {
  return command_for(test, rerun, {"--accept"});
}

}  // namespace retap
