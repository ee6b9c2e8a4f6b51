#include <gmock/gmock.h>

#include "retap/command.hpp"
#include "retap/error.hpp"
#include "retap/output.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

using namespace std::chrono_literals;

TEST(Times, AreReadExactly) {
  EXPECT_EQ(parse_time("250us"), 250us);
  EXPECT_EQ(parse_time("28.333ms"), 28'333us);
  EXPECT_EQ(parse_time(".5S"), 500ms);
  EXPECT_EQ(parse_time("1.0000010s"), 1'000'001us);
  EXPECT_EQ(parse_time("7:12.5"), 432'500ms);
}

TEST(Times, AnythingElseIsRefused) {
  for (const char* text :
       {"", "5", "ms", ".s", "-1s", "+1s", "1 s", "1e3ms", "0.5us", "1.0000001s", "1:60", ":5",
        "1:", "1.5:00", "1:2:3", "4503599628s", "9999999999999999999us"}) {
    EXPECT_EQ(parse_time(text), std::nullopt) << text;
  }
}

TEST(Times, AreWrittenShortAndReadBack) {
  for (const char* text : {"0ms", "250us", "105ms", "28.333ms", "1.5s", "1296000.000001s"}) {
    EXPECT_EQ(format_time(parse_time(text).value()), text);
  }
}

TEST(Numbers, TheWholeTextMustBeTheNumber) {
  EXPECT_EQ(parse_integer("+0008"), 8);
  EXPECT_EQ(parse_integer("ff", 16), 255);
  EXPECT_EQ(parse_fixed("-0.1"), Fixed{-100'000});
  EXPECT_EQ(format_fixed({-100'000}), "-0.1");
  EXPECT_EQ(format_fixed(Fixed::from_int(100)), "100");
  for (const char* text : {"", "+", "+-1", "1x", " 1", "nan", "inf", "3e9"}) {
    EXPECT_EQ(parse_fixed(text), std::nullopt) << text;
  }
}

TEST(Commands, ReadBackAsWritten) {
  EXPECT_EQ(parse_command("  PUSH  menu@2 "), (Command{CommandKind::push, "menu", 2}));
  for (const char* text : {"pop menu", "untag grounded@3", "disable key.keypad_@", "enable all",
                           "rebind jump@2 pad.a to key.space", "assign key2@2"}) {
    EXPECT_EQ(format_command(parse_command(text)), text);
  }
}

TEST(Commands, BadOnesAreRefused) {
  for (const char* text : {"", "psuh menu", "push", "push a b", "push menu@9", "push @2",
                           "rebind jump pad.a pad.b", "rebind jump pad.a to pad.q"}) {
    EXPECT_THROW(parse_command(text), Error) << text;
  }
}

TEST(Outputs, ReadBackAsWritten) {
  EXPECT_EQ(parse_output("force -0.3 for 1s"),
            (Output{OutputKind::force, 1, {Fixed{-300'000}}, 1s}));
  for (const char* text :
       {"rumble@2 0.5 1 for 200ms", "rumble 0 0", "led 1 0 0.25", "speaker 0.8 coin drop"}) {
    EXPECT_EQ(format_output(parse_output(text)), text);
  }
}

TEST(Outputs, BadOnesAreRefused) {
  for (const char* text : {"", "rumbel 1 1", "rumble 1", "rumble -1 1", "force 2", "force 1 for 5",
                           "led 1 1 1 for 1s"}) {
    EXPECT_THROW(parse_output(text), Error) << text;
  }
}

TEST(Errors, LeaveOutWhatIsUnknown) {
  EXPECT_STREQ(Error({"a.toml", 3}, "bad").what(), "a.toml:3: bad");
  EXPECT_STREQ(Error({"a.toml"}, "bad").what(), "a.toml: bad");
  EXPECT_STREQ(Error("bad").what(), "bad");
}

}  // namespace
}  // namespace retap
