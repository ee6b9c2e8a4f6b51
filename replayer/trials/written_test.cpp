#include "trials/written_test.hpp"

#include <algorithm>
#include <filesystem>

#include "script/format_script.hpp"
#include "script/parse_script.hpp"

namespace retap {

void declare_names(ScriptTest& test) {
  std::vector<std::string>& declared = test.settings.declared;
  const auto declare = [&](const std::string& name) {
    if (!name.empty() && std::ranges::count(declared, name) == 0) declared.push_back(name);
  };
  for (const TimedLine& line : test.lines) {
    const auto* wait = std::get_if<WaitStep>(&line.step);
    if (wait != nullptr) declare(wait->event.stage + ':' + wait->event.name);
  }
  for (const Expectation& expectation : test.expectations) {
    const Mentions mentions = mentions_of(expectation.claim);
    for (const EventPattern& event : mentions.events) {
      if (!is_device_stage(event.type.stage)) declare(event.stage + ':' + event.name);
    }
    declare(mentions.value);
    declare(mentions.reason);
  }
}

ScriptTest read_back(const ScriptTest& test, const std::string& path) {
  const std::string folder = std::filesystem::path(path).parent_path();
  return parse_script(format_script({&test, 1}, folder), {path, 1}).tests.at(0);
}

}  // namespace retap
