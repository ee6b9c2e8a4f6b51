#include "program.hpp"

#include <algorithm>
#include <iostream>

#include "retap/gtest.hpp"
#include "retap/main.hpp"

namespace retap::gtest {
namespace {

/// CTest asks for a test by the name that it had at the last build. GoogleTest would pass if that
/// name is gone.
bool filter_selected_nothing() {
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  return tests.reportable_test_count() == 0 && !GTEST_FLAG_GET(list_tests);
}

}  // namespace

Program& program() {
  static Program given;
  return given;
}

int main(int argc, char** argv, const Games& games, const std::string& scripts) {
  if (argc > 1 && argv[1][0] != '-') return retap::main(argc, argv, games);

  const bool wants_help = std::count(argv, argv + argc, std::string_view("--help")) > 0;
  program() = {argv[0], games, scripts};
  testing::InitGoogleMock(&argc, argv);
  if (wants_help) {
    std::cout << "\nThis program also has retap's commands.\n\n";
    return retap::main(argc, argv, games);
  }
  if (!scripts.empty()) register_script_tests();

  const int status = RUN_ALL_TESTS();
  if (status != 0 || !filter_selected_nothing()) return status;
  std::cerr << "retap: no test matches \"" << GTEST_FLAG_GET(filter)
            << "\"; if a script has changed, build again to list its tests\n";
  return 2;
}

}  // namespace retap::gtest
