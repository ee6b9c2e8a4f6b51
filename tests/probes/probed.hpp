#pragma once

#include <gmock/gmock.h>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {

/// A folder with this suite's games, and their sources.
class Probed : public Scratch {
 public:
  Probed() {
    shell("cp " + shell_word(build_path("tests/probes")) + "/{menagerie,caller,*.so} " +
          shell_word(source_path("tests/probes/games")) + "/* . && ln -s " +
          shell_word(source_path("replayer/integrations/c/include/retap")) + " retap");
  }

  /// What it prints on both streams.
  std::string run(const std::string& line, int status = 0) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, status) << line << '\n' << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }

  std::string test(const std::string& script, int status = 0) const {
    write("a.retap", script);
    return run("retap test a.retap", status);
  }
};

/// In the names of tests.
inline std::string plain_name(std::string text) {
  std::erase_if(text, [](char letter) { return std::isalnum(letter) == 0; });
  return text;
}

}  // namespace retap::test
