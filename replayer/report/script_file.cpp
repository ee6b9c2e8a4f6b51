#include "report/script_file.hpp"

#include "files/output_file.hpp"

namespace retap {

void check_script_output(const std::string& path, bool force,
                         const std::vector<ScriptTest>& tests) {
  const auto spare = [&](const std::string& input) {
    if (holds_input(path, input)) {
      throw Error({path}, "this file is a take or one that the test reads; choose another name");
    }
  };
  for (const ScriptTest& test : tests) {
    spare(test.source.place.file);
    spare(test.settings.bindings);
    for (const TimedLine& line : test.lines) {
      if (const auto* take = std::get_if<PlayStep>(&line.step)) spare(take->path);
    }
  }
  const OutputFile never_committed(path, force);
}

void write_script(const std::string& path, bool force, const std::string& script) {
  OutputFile file(path, force);
  file.write(script);
  file.commit();
}

}  // namespace retap
