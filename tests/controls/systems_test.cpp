#include "retap/systems.hpp"

#include <gmock/gmock.h>

#include "retap/error.hpp"

namespace retap {
namespace {

std::string ordering_error(const std::vector<detail::SystemRule>& rules) {
  try {
    detail::order_systems(rules);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Systems, RunAfterTheirPrerequisitesAndOtherwiseAsListed) {
  const auto note = [](char letter) { return [letter](std::string& log) { log += letter; }; };
  const Systems<std::string&> systems({{"physics", {"animation", "input"}, note('p')},
                                       {"sound", {}, note('s')},
                                       {"animation", {"input"}, note('a')},
                                       {"input", {}, note('i')},
                                       {"menu", {}, note('m')}});
  std::string log;
  systems.run(log);
  EXPECT_EQ(log, "siapm");
}

TEST(Systems, ACycleNamesItsMembersAndNoOthers) {
  EXPECT_EQ(ordering_error({{"draw", {"physics"}},
                            {"input"},
                            {"physics", {"input", "animation"}},
                            {"animation", {"physics"}}}),
            "the systems form a cycle: physics after animation after physics");
  EXPECT_EQ(ordering_error({{"a", {"a"}}}), "the systems form a cycle: a after a");
}

TEST(Systems, NamesMustBeKnownAndDiffer) {
  EXPECT_EQ(ordering_error({{"input"}, {"physics", {"imput"}}}),
            R"(the system "physics" runs after the unknown system "imput"; did you mean "input"?)");
  EXPECT_EQ(ordering_error({{"a"}, {"a"}}), R"(there are two systems named "a")");
}

}  // namespace
}  // namespace retap
