#include <nlohmann/json.hpp>
#include <sstream>

#include "logs/imported.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

std::string capture(const std::string& name) { return shared_path("captures/" + name); }

nlohmann::json info_of(const Scratch& scratch, const std::string& file) {
  const Outcome info = scratch.retap({"info", file, "--json"});
  EXPECT_EQ(info.status, 0) << info.err;
  return nlohmann::json::parse(info.out);
}

TEST(Captures, EachImportsWithItsCounts) {
  SKIP_WITHOUT_SHARED();
  std::istringstream facts(read_whole_file(capture("facts.tsv")));
  std::string file;
  std::getline(facts, file);
  int files = 0;
  for (std::string format; facts >> file >> format; ++files) {
    SCOPED_TRACE(file);
    const Scratch scratch;
    const Outcome imported = scratch.retap(
        {"import", capture(file), "-o", "a.take", "--map", source_path("fixtures/melee/map.toml")});
    ASSERT_EQ(imported.status, 0) << imported.err;
    const nlohmann::json info = info_of(scratch, "a.take");
    EXPECT_EQ(info.at("source"), format);
    for (const char* key :
         {"presses", "releases", "repeats", "axis_events", "rel_events", "duration_us"}) {
      std::int64_t expected = -1;
      facts >> expected;
      EXPECT_EQ(info.at(key), expected) << key;
    }
  }
  EXPECT_GE(files, 16);
}

TEST(Captures, AreTheKindsOfDeviceThatTheyShouldBe) {
  SKIP_WITHOUT_SHARED();
  for (const auto& [file, device] : {std::pair{"evemu/xbox360_madcatz.evemu", "pad:Mad Catz"},
                                     {"evemu/mouse_rat5.events", "mouse:Saitek"},
                                     {"evemu/mouse_ultrathin.evemu", "mouse:Ultrathin"},
                                     {"evemu/keyboard_metro.evemu", "key:ITE"},
                                     {"evtest/xbox_one_s.txt", "pad:Microsoft"},
                                     {"getevent/touch_numeric.txt", "pointer:"},
                                     {"getevent/touch_labelled.txt", "pointer:"}}) {
    EXPECT_THAT(import_file(capture(file)).devices(), ElementsAre(testing::StartsWith(device)));
  }
}

TEST(Captures, InfoFindsTheWornStickOfARealPad) {
  SKIP_WITHOUT_SHARED();
  const Scratch scratch;
  const std::string file = capture("evemu/xbox360_madcatz.evemu");
  const nlohmann::json stick =
      info_of(scratch, file).at("devices").at(0).at("health").at("axes").at(1);
  EXPECT_EQ(stick.at("control"), "pad.rstick");
  EXPECT_NEAR(stick.at("rest").at(0), 7368.0 / 32767, 0.001);
  EXPECT_THAT(scratch.retap({"info", file}).out,
              HasSubstr("pad.rstick: a dead zone that suits is inner = 0.26"));
}

}  // namespace
}  // namespace retap::test
