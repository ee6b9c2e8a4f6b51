#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

void expect_scripts_pass(const std::string& folder) {
  const Outcome outcome = Scratch().retap({"test", folder});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(Cases, EachRuleHolds) { expect_scripts_pass(source_path("tests/core/cases")); }

TEST(Cases, TheSharedOnesPass) {
  SKIP_WITHOUT_SHARED();
  expect_scripts_pass(shared_path("cases"));
}

}  // namespace
}  // namespace retap::test
