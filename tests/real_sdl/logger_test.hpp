#pragma once

#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <vector>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {

inline std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// A test of the logger on `sdl2`, `compat` or `sdl3`.
class LoggerTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "sdl2") {
      SKIP_WITHOUT_SDL3();
    }
    const std::string compat = "export LD_PRELOAD=\"$LD_PRELOAD\":" +
                               shell_word(source_path("build/sdl3/lib/libSDL2-2.0.so.0")) + "\n";
    const std::string program = GetParam() == "sdl3" ? "sdl3_logger" : "sdl2_logger";
    scratch.write("logger", "#!/bin/sh\n" + (GetParam() == "compat" ? compat : "") + "exec " +
                                shell_word(build_path("tests/real_sdl/" + program)) + " \"$@\"\n");
    scratch.shell("chmod +x logger");
  }

  Scratch scratch;
};

inline const auto kEverySdl = testing::Values("sdl2", "compat", "sdl3");
inline const auto kNameOfSdl = [](const auto& test) { return test.param; };

}  // namespace retap::test
