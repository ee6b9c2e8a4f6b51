#include "logs/imported.hpp"
#include "logs/synthetic_logs.hpp"
#include "support/property.hpp"

namespace retap::test {
namespace {

struct FormatCase {
  std::string source;
  const std::string& log;
  std::string last_value;  ///< the end of the line that releases the button
  int last_value_line;
};

void PrintTo(const FormatCase& format, std::ostream* stream) { *stream << format.source; }

class EachFormat : public testing::TestWithParam<FormatCase> {
 protected:
  static const std::string& log() { return GetParam().log; }

  static Imported expect_the_play(const std::string& text) {
    Imported play = import_text(text);
    EXPECT_THAT(play.story(), ElementsAre("0ms pad.leftx 0.25", "0ms pad.a 1", "10ms pad.lefty 0.8",
                                          "50ms pad.a 0"));
    EXPECT_THAT(play.devices(), ElementsAre("pad:Synthetic pad"));
    return play;
  }
};

INSTANTIATE_TEST_SUITE_P(
    Logs, EachFormat,
    testing::Values(FormatCase{"evemu", kEvemuPad, "0130 0000", 25},
                    FormatCase{"evtest", kEvtestPad, "(BTN_SOUTH), value 0", 28},
                    FormatCase{"libinput", kLibinputPad, "304,       0", 42},
                    FormatCase{"getevent", kGeteventPad, "0130 00000000", 24}));

TEST_P(EachFormat, ReadsACleanLogWithoutAWord) {
  const Imported play = expect_the_play(log());
  EXPECT_THAT(play.warnings, IsEmpty());
  EXPECT_EQ(play.header.source, GetParam().source);
  EXPECT_EQ(play.header.devices.at(0).vendor, 0xfff0);
  EXPECT_EQ(play.first_time, Micros{7'000'000});
  EXPECT_EQ(play.end_time, Micros{51'000});
}

TEST_P(EachFormat, ReadsTheSameHoweverItWasSaved) {
  for (const char* line_end : {"\r\n", "\n\n", "\n    ", "\n\t", "\n> ", "  \n"}) {
    EXPECT_THAT(expect_the_play(replaced(log(), "\n", line_end)).warnings, IsEmpty());
  }
  EXPECT_THAT(expect_the_play(replaced(log(), " ", "\xc2\xa0")).warnings, IsEmpty());
  EXPECT_THAT(expect_the_play(replaced(log(), "\n", "\x1b[0m\n\x1b[1;32m")).warnings, IsEmpty());
  expect_the_play("\xef\xbb\xbf" + log());
  expect_the_play(log().substr(0, log().size() - 1));
}

TEST_P(EachFormat, SkipsTheBugReportAroundItAndSaysSo) {
  const Imported play = expect_the_play(
      "My pad \x1b[1mdrifts.\nE: Unable to locate package\n```\n" + log() + "```\n");
  ASSERT_EQ(play.warnings.size(), 4U);
  EXPECT_THAT(play.warnings[0],
              testing::StartsWith("log:1: skipped a line that is no part of the log: \"My pad "));
  EXPECT_THAT(play.warnings[0], testing::Not(HasSubstr("\x1b")));
}

TEST_P(EachFormat, CountsWhatItDoesNotList) {
  const Imported play =
      expect_the_play(replaced(std::string(500, '\n'), "\n", "Some words.\n") + log());
  ASSERT_EQ(play.warnings.size(), 6U);
  EXPECT_EQ(play.warnings.back(), "log: 500 skipped lines in all; the first 5 are shown");
}

TEST_P(EachFormat, RefusesABrokenEventByItsLine) {
  const std::string& value = GetParam().last_value;
  const std::string expected =
      "log:" + std::to_string(GetParam().last_value_line) + ": expected the event's value";
  EXPECT_THAT(import_error(replaced(log(), value, value + "x")), testing::StartsWith(expected));
  EXPECT_THAT(import_error(replaced(log(), value, value + "99999999999")),
              testing::StartsWith(expected));
  EXPECT_THAT(import_error(log().substr(0, log().find(value) + value.rfind(' '))),
              testing::StartsWith(expected));
}

TEST_P(EachFormat, RefusesADescriptionWithoutEvents) {
  const std::size_t events = std::min(
      {log().find("\nE: "), log().find("\nEvent:"), log().find("\n  - evdev"), log().find("\n[")});
  EXPECT_EQ(import_error(log().substr(0, events)),
            "log: this " + GetParam().source + " log has no events");
}

TEST_P(EachFormat, GivesAValidTakeOrAnErrorWithAPlaceWhateverIsChanged) {
  check_property(100, [] {
    std::string text = log();
    for (int edit = 0; edit < 3; ++edit) {
      const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
      text.replace(at, *rc::gen::inRange(0, 12),
                   *rc::gen::element<std::string>("", "\n", "-", "9", " ", "2147483647"));
    }
    const std::string error = import_error(text);
    RC_ASSERT(error.empty() || error.starts_with("log:"));
  });
}

}  // namespace
}  // namespace retap::test
