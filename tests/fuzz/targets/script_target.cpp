#include <stdexcept>

#include "fuzz/targets/targets.hpp"
#include "retap/error.hpp"
#include "script/format_script.hpp"
#include "script/parse_script.hpp"
#include "script/validate_test.hpp"
#include "support/names.hpp"

namespace retap::fuzz {

bool read_script(std::string_view bytes) {
  // An include would open whichever of this machine's files the bytes name.
  if (lower_case(bytes).find("include") != std::string::npos) return false;
  Script script;
  try {
    script = parse_script(bytes, {"script"});
    for (const ScriptTest& test : script.tests) validate_test(test);
  } catch (const Error&) {
    return false;
  }
  const std::string written = format_script(script.tests, "");
  if (parse_script(written, {"written"}).tests.size() != script.tests.size()) {
    throw std::logic_error("what was written reads back as other tests");
  }
  return true;
}

}  // namespace retap::fuzz
