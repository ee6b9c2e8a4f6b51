#pragma once

#include <string>

#include "retap/game.hpp"

namespace retap::gtest {

/// What the test program gave `main`. It is global because a TEST takes no arguments.
struct Program {
  std::string path;
  Games games;
  std::string scripts;
};

Program& program();

/// Makes a GoogleTest test of each test in the program's scripts.
void register_script_tests();

}  // namespace retap::gtest
