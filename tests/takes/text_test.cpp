#include "export/exporter.hpp"
#include "support/places.hpp"
#include "support/property.hpp"
#include "takes.hpp"

namespace retap::test {
namespace {

TEST(Text, BareLinesAreATake) {
  EXPECT_THAT(samples_of(take_from_text(
                  "# a jump\n  AT 105ms tap pad.a\n\nat +20ms move mouse.move by 5000 0.5")),
              ElementsAre("0 present pad", "0 present mouse", "105ms pad.a 1",
                          "125ms mouse.movex 5000", "125ms mouse.movey 0.5", "155ms pad.a 0"));
}

TEST(Text, ADeviceThatIsNeverPluggedIsThereFromTheStart) {
  EXPECT_THAT(samples_of(take_from_text("at 1ms press pad2.a")),
              ElementsAre("0 present pad", "0 present pad2", "1ms pad2.a 1"));
  EXPECT_THAT(samples_of(take_from_text(
                  "at 1ms press pad2.a\nat 2ms plug pad\nat 3ms unplug pad2\nat 4ms plug pad2")),
              ElementsAre("0 present pad2", "1ms pad2.a 1", "2ms plug pad", "3ms unplug pad2",
                          "4ms plug pad2"));
}

TEST(Text, ADeviceThatIsUsedBeforeItIsPluggedWasThere) {
  EXPECT_THAT(samples_of(take_from_text("at 1ms press pad.a\nat 2ms plug pad")),
              ElementsAre("0 present pad", "1ms pad.a 1", "2ms plug pad"));
}

TEST(Text, LinesOutOfOrderPlayAtTheirTimesAndAreReported) {
  const Scratch scratch;
  Lines warnings;
  const Take take = load_take(
      scratch.write("a.txt", "at 9ms press pad.a\nat 20ms release pad.a\nat 5ms press pad.b"),
      {.warn = [&](const std::string& warning) { warnings.push_back(warning); }});
  EXPECT_THAT(samples_of(take),
              ElementsAre("0 present pad", "5ms pad.b 1", "9ms pad.a 1", "20ms pad.a 0"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("a.txt:3: time steps back by 15ms")));
}

TEST(Text, AMistakeIsNamedWithItsLineAtOpening) {
  const Scratch scratch;
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"at 5 tap pad.a", "expected a time"},
           {"at 5ms tapp pad.a", R"(unknown verb "tapp"; did you mean "tap")"},
           {"at 5ms play other.take", R"("play" is for scripts)"},
           {"at 5ms raw 7 1", "no line above declares channel 7"},
           {"at 5ms frame late 6ms", "it cannot be late"},
           {"channel 0 pad absolute x range 5 0 9", "a channel's minimum, centre and maximum"},
           {"game run rm", "expected a line such as"}}) {
    const std::string path = scratch.write("a.txt", "at 0ms press pad.a\n" + line);
    EXPECT_THAT(error_of([&] { open_input(path); }), HasSubstr("a.txt:2: " + cause));
  }
  EXPECT_THAT(error_of([&] { open_input(scratch.write("a.txt", "# nothing\n")); }),
              HasSubstr("no input"));
}

TEST(Text, ExportAndImportLoseNothingButHashesAndCheckpoints) {
  const Scratch scratch;
  check_property(150, [&](std::uint64_t seed) {
    Take take = random_take(seed, 200);
    save_take(take, scratch.path("a.take"));
    std::string text;
    const Lines left_out =
        export_take(scratch.path("a.take"), {}, [&](std::string_view more) { text += more; });
    const std::size_t dropped = std::erase_if(take.records, [](const Record& record) {
      return record.kind == RecordKind::frame_values || record.kind == RecordKind::checkpoint;
    });
    const Take back = load_take(scratch.write("a.txt", text));
    RC_ASSERT(left_out.empty() == (dropped == 0));
    RC_ASSERT(back.header == take.header);
    RC_ASSERT(back.records == take.records);
    RC_ASSERT(back.end.count() == take.end.count());
  });
}

TEST(Text, TheManualsExamplesAreRead) {
  const std::string page = read_whole_file(source_path("docs/takes.md"));
  std::vector<std::size_t> records;
  for (auto at = page.find("```text\n"); at != std::string::npos; at = page.find("```text\n", at)) {
    at += 8;
    records.push_back(take_from_text(page.substr(at, page.find("```", at) - at)).records.size());
  }
  EXPECT_THAT(records, ElementsAre(4, 203, 5));
}

}  // namespace
}  // namespace retap::test
