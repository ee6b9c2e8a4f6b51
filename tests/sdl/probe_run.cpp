#include "probe_run.hpp"

#include <sstream>

namespace retap::test {

std::string probe(const std::string& mode) {
  return shell_word(build_path("tests/sdl/sdl_probe")) + " " + mode;
}

ProbeRun::ProbeRun(const std::string& command, const std::string& input, const std::string& flags) {
  scratch.write("input.txt", input.empty() ? "at 0ms release key.a" : input);
  const bool timed = flags.find("--timeout") != std::string::npos;
  static_cast<Outcome&>(*this) =
      scratch.shell("env -u DISPLAY retap replay input.txt --json " + flags +
                    (timed ? "" : kLongTimeout) + " -- " + command);
  std::istringstream lines(out);
  for (std::string line; std::getline(lines, line);) trace.push_back(nlohmann::json::parse(line));
}

std::vector<std::string> ProbeRun::printed() const {
  std::vector<std::string> lines;
  for (const nlohmann::json& entry : trace) {
    if (entry.value("stage", "") == "print") lines.push_back(entry["name"]);
  }
  return lines;
}

std::vector<nlohmann::json> ProbeRun::named(const std::string& name) const {
  std::vector<nlohmann::json> entries;
  std::ranges::copy_if(trace, std::back_inserter(entries),
                       [&](const nlohmann::json& entry) { return entry["name"] == name; });
  return entries;
}

}  // namespace retap::test
