#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

class CompareCommand : public testing::Test {
 protected:
  CompareCommand() {
    scratch.write("a b.txt", "at 105ms tap pad.a for 10ms\nat 500ms move pad.lstick to 1 0");
    const std::string common =
        "action.move.type = 'axis2'\n[[bind]]\naction = 'jump'\ncontrol = 'pad.a'\n"
        "[[bind]]\naction = 'move'\ncontrol = 'pad.lstick'\n";
    scratch.write("timed.toml", common + "filters = [{ kind = 'lowpass', rc = '50ms' }]");
    scratch.write("textbook.toml",
                  common + "filters = [{ kind = 'lowpass', rc = '50ms', per_frame = true }]");
  }

  Outcome compare(const std::string& flags) const {
    return scratch.shell("retap compare 'a b.txt' " + flags);
  }

  Scratch scratch;
};

TEST_F(CompareCommand, GivesTheShareOfPhasesThatLoseATap) {
  const Outcome outcome =
      compare("--bindings timed.toml --rates 30hz/polled 240hz --phases 10 --json");
  EXPECT_EQ(outcome.status, 1);
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["rates"][0]["differing_phases"], 7);
  EXPECT_EQ(report["first"]["name"], "action:jump");
  EXPECT_EQ(report["first"]["kind"], "missing");
  EXPECT_THAT(scratch.shell(report["first"]["next"]).out,
              testing::HasSubstr("drop:pad.a because lost"));
}

TEST_F(CompareCommand, AFilterThatTicksOnceAFrameDrifts) {
  EXPECT_EQ(compare("--bindings timed.toml --rates 30hz 240hz --phases 4").status, 0);
  EXPECT_THAT(compare("--bindings textbook.toml --rates 30hz 240hz").out,
              testing::HasSubstr("move.x is "));
  EXPECT_EQ(compare("--bindings textbook.toml --rates 30hz 240hz --ignore move.x").status, 0);
}

TEST_F(CompareCommand, WhatOnlyARarePhaseDoesToAValueIsNoDifference) {
  // Nearly 32 frames, so that polling sees 31 in few phases.
  scratch.write("a b.txt", "at 52ms tap key.right for 1064ms");
  const Outcome outcome = compare("--game platformer --rates 30hz/polled 60hz --phases 4");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

TEST_F(CompareCommand, EachCommandRefusesTooManyRuns) {
  for (const std::string command : {"compare", "draft", "latency"}) {
    const Outcome outcome =
        scratch.shell("retap " + command + " 'a b.txt' --rates 30hz 60hz --phases 50001");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr("past the limit of 100,000 runs"));
  }
}

TEST_F(CompareCommand, AFlagThatIsGivenTwiceNamesTwoSides) {
  EXPECT_THAT(compare("--bindings timed.toml --bindings textbook.toml").out,
              testing::StartsWith("textbook.toml compared with timed.toml:\n60hz: differs"));
  EXPECT_EQ(compare("--bindings timed.toml --sampler timed --sampler latched").status, 0);
  EXPECT_EQ(compare("--bindings timed.toml --sampler timed --sampler polled").status, 1);
}

TEST_F(CompareCommand, RefusesToCompareNothingOrThreeSides) {
  for (const char* flags : {"--rates 30hz", "--rates 30hz 30hz",
                            "--sampler timed --sampler polled --sampler latched"}) {
    EXPECT_EQ(compare(flags).status, 2) << flags;
  }
}

TEST_F(CompareCommand, RunsOnRealCaptures) {
  SKIP_WITHOUT_SHARED();
  const Outcome keyboard =
      scratch.retap({"compare", shared_path("captures/evemu/keyboard_batman.evemu"), "--game",
                     "platformer", "--rates", "30hz", "144hz"});
  EXPECT_EQ(keyboard.status, 0) << keyboard.out << keyboard.err;
  const Outcome melee =
      scratch.retap({"compare", shared_path("captures/melee/v3_18_port1.csv"), "--map",
                     source_path("fixtures/melee/map.toml"), "--bindings",
                     source_path("fixtures/melee/bindings.toml"), "--rates", "recorded", "30hz"});
  EXPECT_EQ(melee.status, 0) << melee.out << melee.err;
}

}  // namespace
}  // namespace retap::test
