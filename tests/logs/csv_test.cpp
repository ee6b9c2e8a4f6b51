#include "logs/imported.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

const std::string kMap = R"([time]
column = "time_s"
unit = "s"
[column]
x = { control = "pad.leftx", range = [-100, 100] }
gas = { control = "pad.righttrigger" }
jump = { control = "pad2.a" }
)";

const std::string kRows =
    "time_s,x,gas,jump,note\n2.00,0,0,0,\n2.01,-50,0.5,1,hop\n2.02,-50,0.5,0,\n";

std::string one_column(const std::string& settings) {
  return "time = { rate = 100 }\n[column.v]\n" + settings;
}

TEST(Csv, HasASampleForEachChangeAndThenAFrameForEachRow) {
  const Imported table = import_text(kRows, kMap);
  EXPECT_THAT(table.story(), ElementsAre("10ms pad.leftx -0.5", "10ms pad.righttrigger 0.5",
                                         "10ms pad2.a 1", "20ms pad2.a 0"));
  std::string kinds;
  for (const Record& record : table.records) kinds += record.kind == RecordKind::frame ? 'F' : 'v';
  EXPECT_EQ(kinds, "FvvvFvF");
  EXPECT_EQ(table.samples.at(2).raw, -50);
  EXPECT_EQ(table.first_time, Micros{2'000'000});
  EXPECT_THAT(table.warnings, IsEmpty());
}

TEST(Csv, ReadsTheSameHoweverItWasSaved) {
  const std::string semicolons = replaced(kRows, ",", ";");
  for (const std::string& text :
       {semicolons, replaced(semicolons, ".", ","), replaced(replaced(kRows, ",", "\t"), ".", ","),
        "\xef\xbb\xbf" + replaced(kRows, "\n", "\r\n"), replaced(kRows, "\n", "\n\n,,,,\n  "),
        replaced(kRows, ",", " , "), "Run 3, x\n\n" + kRows, "# " + kRows + "#end\n",
        "```\n" + kRows + "```\n", replaced(kRows, "time_s,x", "\"Time S\",X"),
        replaced(kRows, "1,hop", "TRUE,\"a \"\"hop\"\",\nhigh\""),
        replaced(kRows, "-50,0.5,0", ",,0"),
        replaced(kRows, "2.02", "time_s,x,gas,jump,note\n2.02")}) {
    EXPECT_EQ(import_text(text, kMap).records, import_text(kRows, kMap).records) << text;
  }
}

TEST(Csv, NamesWhatDoesNotFitTheMap) {
  const auto error = [](const std::string& from, const std::string& to) {
    return import_error(replaced(kRows, from, to), kMap);
  };
  EXPECT_EQ(error("gas", "gass"),
            "log:1: the map's column \"gas\" is not in this header; did you mean \"gass\"?");
  EXPECT_EQ(error("note", "X"), "log:1: 2 columns are called \"x\"");
  EXPECT_EQ(error("-50", "left"), "log:3: in the column \"x\", \"left\" is not a number");
  EXPECT_EQ(
      error("-50", "1.5"),
      "log:3: in the column \"x\", \"1.5\" is not whole; give the column its decimals in the map");
  EXPECT_EQ(error("-50", "1e30"),
            "log:3: in the column \"x\", \"1e30\" is too large; is the map's range right?");
  EXPECT_EQ(error("2.01", "#N/A"), "log:3: in the column \"time_s\", \"#N/A\" is not a number");
  EXPECT_EQ(error("2.01", ""), "log:3: in the column \"time_s\", the time is missing");
  EXPECT_EQ(error("0.5", "0,5"),
            "log:3: this row has 6 cells, but the header has 5; a decimal comma needs quotes "
            "around its number");
  EXPECT_EQ(error(",1,hop", ""), "log:3: this row has 3 cells, but the header has 5");
  EXPECT_EQ(error("hop", "\"hop"), "log:3: a quote in this row is never closed");
  EXPECT_EQ(error("time_s,x,gas,jump", "a,b,c,d"),
            "log: no header names a column of map.toml, such as \"time_s\"");
  EXPECT_EQ(import_error("time_s,x,gas,jump\n", kMap), "log: there are no rows under the header");
}

TEST(Csv, WithoutAMapSaysThatItNeedsOne) {
  EXPECT_THAT(import_error(kRows), HasSubstr("log: a CSV file needs a map"));
}

TEST(Csv, DoesNotGuessBetweenAFractionAndThousands) {
  const std::string map = one_column("control = 'mouse.movex'\ndecimals = 3");
  const std::string rows = "v,w\n\"1,250\",0\n";
  EXPECT_THAT(import_error(rows, map),
              HasSubstr("log:2: in the column \"v\", \"1,250\" may be a fraction or thousands"));
  EXPECT_THAT(import_text(rows, "decimal = ','\n" + map).story(),
              ElementsAre("0ms mouse.movex 1.25"));
  EXPECT_THAT(import_text(rows, "decimal = '.'\n" + map).story(),
              ElementsAre("0ms mouse.movex 1250"));
}

TEST(Csv, ReportsAValueOutOfRangeAndATimeThatStepsBack) {
  const Imported table = import_text(replaced(kRows, "2.02,-50", "1.00,101"), kMap);
  EXPECT_EQ(table.end_time, Micros{10'000});
  EXPECT_THAT(table.warnings, ElementsAre(HasSubstr("log:4: time steps back by 1.01s"),
                                          HasSubstr("\"101\" is outside the map's range")));
}

TEST(CsvMap, DescribesEachKindOfColumn) {
  const auto story = [](const std::string& settings, const std::string& rows) {
    return import_text("v\n" + rows, one_column(settings)).story();
  };
  EXPECT_THAT(story("control = 'pad.lefty'\nrange = [0, 255]\ninvert = true", "128\n0\n"),
              ElementsAre("10ms pad.lefty 1"));
  EXPECT_THAT(story("control = 'pad.dpright'\nnegative = 'pad.dpleft'", "-1\n0\n"),
              ElementsAre("0ms pad.dpleft 1", "10ms pad.dpleft 0"));
  EXPECT_THAT(story("control = 'pad.a'\nrange = [0, 255]", "20\n200\n"),
              ElementsAre("10ms pad.a 1"));
  EXPECT_THAT(story("control = 'mouse.movex'", "3\n3\n0\n"),
              ElementsAre("0ms mouse.movex 3", "10ms mouse.movex 3"));
  EXPECT_THAT(story("control = 'pad.accelx'\nper_unit = 100\ncentre = 512", "662\n"),
              ElementsAre("0ms pad.accelx 1.5"));
}

TEST(CsvMap, PutsNumberedFramesWhereAReplayWould) {
  const std::string map = "time = { column = 'frame', rate = 60 }\ncolumn.v.control = 'pad.a'";
  EXPECT_EQ(import_text("frame,v\n-123,0\n-122,1\n", map).end_time, Micros{16'666});
}

TEST(CsvMap, OfTheManualReadsItsExample) {
  const std::string page = read_whole_file(source_path("docs/import.md"));
  const auto block = [&page](const std::string& fence) {
    const std::size_t start = page.find(fence) + fence.size();
    return page.substr(start, page.find("```", start) - start);
  };
  EXPECT_THAT(import_text(block("```csv\n"), block("```toml\n")).story(),
              ElementsAre("16ms pad.leftx 1", "16ms pad.righttrigger 0.5", "16ms pad.a 1"));
}

TEST(CsvMap, GetsItsLineAndTheCause) {
  const auto error = [](const std::string& from, const std::string& to) {
    return import_error(kRows, replaced(kMap, from, to));
  };
  EXPECT_EQ(error("range", "rang"), "map.toml:5: unknown key \"rang\"; did you mean \"range\"?");
  EXPECT_THAT(error("leftx", "leftz"),
              testing::MatchesRegex("map.toml:5: .*pad.leftz.*did you mean.*"));
  EXPECT_EQ(error("leftx", "lstick"),
            "map.toml:5: a column is one button or one axis, such as pad.leftx");
  EXPECT_EQ(error("-100, 100", "100, -100"),
            "map.toml:5: range must rise; to turn an axis round, say invert = true");
  EXPECT_EQ(error("pad2.a\"", "pad2.a\", invert = true"),
            "map.toml:7: invert does not apply to pad2.a");
  EXPECT_EQ(error("gas =", "X ="), "map.toml:6: the column \"X\" is mapped twice");
  EXPECT_THAT(error("\"s\"", "\"days\""),
              HasSubstr("map.toml:3: unit must be \"s\", \"ms\", \"us\" or \"ns\""));
  EXPECT_THAT(error("[column]", "[column"), HasSubstr("map.toml:4: not valid TOML"));
}

}  // namespace
}  // namespace retap::test
