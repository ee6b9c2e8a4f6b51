#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kAskedBindings = R"(
bind = [{ action = "find", control = "key.f", modifiers = "key.left_ctrl" },
        { action = "use", control = "key.f" },
        { action = "rotate", control = "pad.a", debounce = "30ms" },
        { action = "next", control = "mouse.wheel:up" },
        { action = "fireball", gap = "200ms", sequence = ["pad.dpad:down", "pad.dpad:down_right", "pad.dpad:right", "pad.x"] }]
)";

std::string why(const std::string& input, const std::string& question) {
  const Scratch scratch;
  scratch.write("input.txt", input);
  scratch.write("b.toml", kAskedBindings);
  const Outcome outcome = scratch.shell("retap why input.txt --bindings b.toml " + question);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

TEST(WhyOfBindings, NamesAModifierThatCameLate) {
  const std::string answer = why("at 1s tap key.f for 200ms\nat 1020ms tap key.left_ctrl for 200ms",
                                 "action:find --at 1s");
  EXPECT_THAT(answer,
              HasSubstr("find needs key.left_ctrl down before key.f, and at 1s it was not"));
  EXPECT_THAT(answer, HasSubstr("for its modifiers"));
}

TEST(WhyOfBindings, NamesTheShortcutThatTookThePress) {
  EXPECT_THAT(why("at 100ms press key.left_ctrl\nat 1s tap key.f", "action:use --at 1s"),
              HasSubstr("with key.left_ctrl down, key.f went to find instead"));
}

TEST(WhyOfBindings, NamesTheDebounce) {
  EXPECT_THAT(why("at 500ms tap pad.a for 480ms\nat 1s tap pad.a", "action:rotate --at 1s"),
              HasSubstr("pad.a at 1s came 20ms after its release, so the debounce of 30ms"));
}

TEST(WhyOfBindings, FollowsAnActionToItsNotch) {
  EXPECT_THAT(why("at 1s move mouse.wheel by 1", "action:next --at 1s"),
              HasSubstr("input:mouse.wheel:up"));
}

TEST(WhyOfBindings, BlamesAStrayButtonButNotTheDpadsOwn) {
  const std::string motion =
      "at 900ms press pad.dpdown\nat 940ms press pad.dpright\nat 980ms release pad.dpdown\n";
  const std::string stray =
      why(motion + "at 990ms tap pad.b\nat 1s tap pad.x", "action:fireball --at 1s");
  EXPECT_THAT(stray, HasSubstr("pad.b at 990ms came between"));
  EXPECT_THAT(stray, Not(HasSubstr("pad.dpright at")));
  EXPECT_THAT(why(motion + "at 1200ms tap pad.x", "action:fireball --at 1200ms"),
              HasSubstr("pad.x was pressed 20.1 ms too late for the sequence"));
}

}  // namespace
}  // namespace retap::test
