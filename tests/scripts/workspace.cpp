#include "workspace.hpp"

#include "support/places.hpp"

namespace retap::test {

Workspace::Workspace() {
  write("bindings.toml", read_whole_file(source_path("tests/scripts/bindings.toml")));
}

Outcome Workspace::test(const std::string& script, const std::string& flags) const {
  write("a.retap", script);
  return shell("env -u GITHUB_ACTIONS script_games test a.retap " + flags);
}

void Workspace::expect_all(int status, const std::string& head, ScriptCases cases) const {
  for (const ScriptCase& each : cases) {
    SCOPED_TRACE(head + each.lines);
    expect_outcome(test(head + each.lines), status, each.says);
  }
}

void expect_outcome(const Outcome& outcome, int status, const std::string& says) {
  const std::string& stream = status == 2 ? outcome.err : outcome.out;
  EXPECT_TRUE(outcome.status == status && stream.find(says) != std::string::npos)
      << "expected status " << status << " and: " << says << "\ngot status " << outcome.status
      << " and:\n"
      << outcome.out << outcome.err;
}

std::string command_in(const std::string& report, const std::string& label) {
  const std::string row = "\n    " + label + ' ';
  const std::size_t start = report.find(row);
  if (start == std::string::npos) return "false";
  return report.substr(start + row.size(), report.find('\n', start + 1) - start - row.size());
}

}  // namespace retap::test
