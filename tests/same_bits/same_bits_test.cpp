#include <gmock/gmock.h>

#include <map>
#include <set>

#include "portable/hash_play.hpp"
#include "script/parse_script.hpp"
#include "sources/script_plays.hpp"
#include "sources/synthetic_plays.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Play filters_play(std::chrono::milliseconds length) {
  return every_control_play("filters", read_whole_file(source_path("tests/same_bits/filters.toml")),
                            length);
}

ScriptTest stick_test(const std::string& lines) {
  const std::string head =
      "bindings filters.toml\nrates 30hz 144hz/latched\nphases 2\ntest \"a\"\n";
  return parse_script(head + lines, {source_path("tests/same_bits/stick.retap"), 1}).tests.at(0);
}

Outcome drive(const std::string& plays) {
  const Scratch scratch;
  scratch.write("plays", plays);
  return scratch.shell(shell_word(build_path("tests/same_bits/same_bits_driver")) + " plays");
}

// A change that moves these hashes also moves the values in users' snapshots and recorded plays.
TEST(SameBits, TheStartOfWorkloadWKeepsItsHash) {
  EXPECT_EQ(hash_play(workload_play(10s)).line("W"),
            "2e557abd4049d20c  W (601 frames, 163 events, 1755 values)\n");
}

TEST(SameBits, EveryFilterKeepsItsHash) {
  EXPECT_EQ(hash_play(filters_play(4s)).line("filters"),
            "debd8dc74958aba8  filters (557 frames, 801 events, 18747 values)\n");
}

TEST(SameBits, EveryFiltersOutputMovesInTheSyntheticPlay) {
  std::map<std::string, std::set<Value>> seen;
  run_play(filters_play(4s), [&](const TraceFrame& frame) {
    for (const TraceValue& value : frame.values) seen[value.name].insert(value.value);
  });
  ASSERT_TRUE(seen.contains("tilt.x"));
  for (const auto& [name, values] : seen) {
    if (name.ends_with("@2")) continue;  // player 2 has only a button
    EXPECT_GE(values.size(), name.starts_with("keys") ? 4 : 20) << name;
  }
}

TEST(SameBits, TheDriverGivesTheTracesThatATestIsJudgedBy) {
  const ScriptTest test = stick_test(
      "at 5ms move pad.lstick to -0.6 0.7 over 40ms\nat 20ms tap key.q\nat 30ms disable keys\n");
  ByteWriter plays;
  write_play(plays, script_play("stick", test));
  EXPECT_THAT(drive(plays.bytes()).out, testing::StartsWith(hash_as_tested(test).line("stick")));
}

TEST(SameBits, AMillionthOrAMicrosecondMovesTheHash) {
  const auto hash = [](const std::string& line) {
    return hash_play(script_play("stick", stick_test(line + "\nrun 100ms\n"))).value();
  };
  EXPECT_NE(hash("at 5ms move pad.lstick to 0.5 0"), hash("at 5ms move pad.lstick to 0.500001 0"));
  EXPECT_NE(hash("at 5000us press pad.b"), hash("at 5001us press pad.b"));
}

TEST(SameBits, TheDriverRefusesACutOrEmptyFile) {
  ByteWriter plays;
  write_play(plays, filters_play(10ms));
  const Outcome cut = drive(plays.bytes().substr(0, plays.bytes().size() - 1));
  EXPECT_EQ(cut.status, 2);
  EXPECT_THAT(cut.err, HasSubstr("cut short"));
  EXPECT_EQ(drive("").status, 2);
}

}  // namespace
}  // namespace retap::test
