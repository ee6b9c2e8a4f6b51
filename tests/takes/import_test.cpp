#include <nlohmann/json.hpp>
#include <sstream>

#include "support/places.hpp"
#include "takes.hpp"

namespace retap::test {
namespace {

TEST(Import, InfoCountsEveryLogAsItsSourceDoes) {
  SKIP_WITHOUT_SHARED();
  const Scratch scratch;
  std::istringstream facts(read_whole_file(shared_path("captures/facts.tsv")));
  int logs = 0;
  for (std::string line; std::getline(facts, line);) {
    std::istringstream row(line);
    std::string file;
    std::string format;
    row >> file >> format;
    if (format == "format" || format == "csv") continue;
    ASSERT_EQ(scratch.retap({"import", shared_path("captures/" + file), "-o", "a.take", "--force"})
                  .status,
              0);
    const auto info = nlohmann::json::parse(scratch.shell("retap info a.take --json").out);
    for (const char* key :
         {"presses", "releases", "repeats", "axis_events", "rel_events", "duration_us"}) {
      std::int64_t fact = 0;
      row >> fact;
      EXPECT_EQ(info[key], fact) << file << ": " << key;
    }
    ++logs;
  }
  EXPECT_GE(logs, 11);
}

TEST(Import, ADescriptionNamedWithItsEventsIsNoLogOfItsOwn) {
  const Scratch scratch;
  scratch.write("pad.desc", "N: Synthetic pad\nI: 0003 fff0 0001 0100\n");
  scratch.write("pad.events", "E: 1.000000 0001 0130 0001\nE: 1.500000 0001 0130 0000\n");
  for (const std::string files : {"pad.desc pad.events", "pad.events pad.desc"}) {
    EXPECT_EQ(scratch.shell("retap import " + files + " -o a.take --force").out,
              "wrote a.take: 2 samples from 1 device in 500ms\n");
    EXPECT_EQ(load_take(scratch.path("a.take")).header.devices.at(0).name, "Synthetic pad");
  }
  EXPECT_THAT(scratch.shell("retap import pad.desc -o b.take").err,
              testing::HasSubstr("has no events"));
}

TEST(Import, LogsShareTimeZeroAndKeepTheirDevicesApart) {
  const Scratch scratch;
  scratch.write("a.evemu",
                "E: 1700000000.250000 0001 0130 0001\nE: 1700000001.000000 0001 0130 0000\n");
  scratch.write("b.evemu",
                "E: 1700000000.000000 0001 0131 0001\nE: 1700000000.500000 0001 0131 0000\n");
  scratch.write("c.txt", "at 300ms press key.w");
  EXPECT_EQ(scratch.shell("retap import a.evemu b.evemu c.txt -o all.take").out,
            "wrote all.take: 5 samples from 3 devices in 1s\n");
  EXPECT_THAT(samples_of(load_take(scratch.path("all.take"))),
              ElementsAre("0 present pad", "0 present pad2", "0 present key", "0 pad2.b 1",
                          "250ms pad.a 1", "300ms key.w 1", "500ms pad2.b 0", "1s pad.a 0"));
}

TEST(Import, BadInputLeavesNoFileAndATakeIsReplacedOnlyByForce) {
  const Scratch scratch;
  scratch.write("good.txt", "at 1ms tap pad.a");
  scratch.write("bad.txt", "at 1ms tap pad.a\nat 2ms tap pad.strat");
  const Outcome bad = scratch.shell("retap import bad.txt -o a.take");
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, HasSubstr("bad.txt:2: unknown control"));
  EXPECT_EQ(scratch.shell("ls -A").out, "bad.txt\ngood.txt\n");

  EXPECT_EQ(scratch.shell("retap import good.txt -o a.take").status, 0);
  EXPECT_EQ(scratch.shell("retap trim a.take --to 2ms -o a.take").status, 2);
  EXPECT_EQ(scratch.shell("retap import bad.txt -o a.take --force").status, 2);
  EXPECT_EQ(load_take(scratch.path("a.take")).records.size(), 2U);
}

TEST(Import, InfoSendsNoControlCharacterToATerminal) {
  const Scratch scratch;
  scratch.write(
      "a.txt",
      "device pad \"\\x1b[2J\\xff\"\nat 1ms bookmark \"\\x1b]0;\"\nat 1296000s press pad.a");
  EXPECT_THAT(scratch.shell("retap info a.txt").out,
              AllOf(HasSubstr("duration     1296000s\n"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(
      nlohmann::json::parse(scratch.shell("retap info a.txt --json").out)["devices"][0]["name"],
      "\x1b[2J\uFFFD");
}

}  // namespace
}  // namespace retap::test
