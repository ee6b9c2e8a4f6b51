#include <fmt/core.h>

#include "expect/wording.hpp"
#include "report/test_report.hpp"
#include "shrink/shrink.hpp"
#include "trace/json.hpp"

namespace retap {

std::string format_shrunk(const Shrunk& shrunk, const std::string& output) {
  std::string text = shrunk.script + '\n';
  if (!shrunk.finding.fails.empty()) {
    text += fmt::format("fails at {}\n", format_runs(shrunk.test, shrunk.finding.fails));
  }
  text += fmt::format("  {}\n", printable(finding_words(shrunk.finding)));
  for (const std::string& note : shrunk.notes) text += fmt::format("note: {}\n", note);
  return text + fmt::format("wrote {}: {}, from {}, in {}\n", printable(output),
                            counted(shrunk.inputs, "input"),
                            counted(shrunk.samples_before, "sample"), counted(shrunk.runs, "run"));
}

std::string format_shrunk_json(const Shrunk& shrunk, const std::string& output) {
  return Json{{"test", shrunk.test.name},
              {"output", output},
              {"script", shrunk.script},
              {"inputs", shrunk.inputs},
              {"expected", shrunk.finding.miss.expected},
              {"actual", shrunk.finding.miss.actual},
              {"samples_before", shrunk.samples_before},
              {"samples_after", shrunk.samples_after},
              {"samples_played", shrunk.samples_played},
              {"runs", shrunk.runs},
              {"notes", shrunk.notes}}
      .line();
}

}  // namespace retap
