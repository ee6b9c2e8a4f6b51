#include <gmock/gmock.h>

#include "browser.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// At 30 Hz the tap falls between two frames, and the game never sees its button down.
constexpr const char* kEatenPress = R"(
game platformer
set bug eaten_press
rates 30hz 144hz

test "running is fine"
  at 0ms move pad.lstick to 0.5 0 over 100ms
  run 300ms
  expect value move.x > 0.3 at end

test "a quick tap jumps"
  at 0ms move pad.lstick to -0.2 0 over 100ms
  at 1105ms tap pad.a for 20ms
  at 2s tap pad.b
  run 4s
  expect each input:pad.a -> state:jumping within 2 frames
)";

TEST(Timeline, OpensOnTheFirstFailureAndAnswersTheMouseAndTheKeyboard) {
  const Scratch scratch;
  scratch.write("jump.retap", kEatenPress);
  ASSERT_EQ(scratch.shell("retap test jump.retap --html page.html").status, 1);
  Browser browser(scratch.path("page.html"));

  EXPECT_EQ(browser.text("h1"), "1 of 2 tests failed");
  EXPECT_THAT(browser.text("#entries [aria-current=true]"), HasSubstr("a quick tap jumps"));
  EXPECT_THAT(browser.text("#details"), HasSubstr("retap test jump.retap:11"));
  EXPECT_EQ(browser.text("#causes h2"), "input:pad.a");
  EXPECT_THAT(browser.text("#chain"), Not(HasSubstr("state:jumping")));
  EXPECT_THAT(browser.text("#other-runs"), HasSubstr("state:jumping"));
  EXPECT_EQ(browser.evaluate("$$('#sticks figcaption').map((each) => each.innerText)"),
            nlohmann::json::array({"raw\n-0.2, 0", "filtered, 30hz (fails)\n0, 0"}));

  // Going to a time puts it in the middle.
  browser.type(std::string("/1.111111s") + Browser::kEnter);
  EXPECT_EQ(browser.text("#range"), "911ms to 1.311s of 4s");
  const std::string second_run = "#runs .track:nth-child(2) ";
  const Browser::Point jump{browser.middle_of(second_run + "canvas").x,
                            browser.middle_of(second_run + ".lane[title=present]").y};
  browser.click(jump);
  EXPECT_EQ(browser.text("#causes h2"), "present:jump");
  EXPECT_EQ(browser.evaluate("$$('#chain button').map((each) => each.innerText).join(' ')"),
            "input:pad.a action:jump state:jumping anim:jump physics:jump present:jump");

  const std::string picture = "$('#runs canvas').toDataURL()";
  const nlohmann::json before = browser.evaluate(picture);
  browser.click("#zoom-in");
  EXPECT_EQ(browser.text("#range"), "1.0111s to 1.2111s of 4s");
  EXPECT_TRUE(browser.evaluate(picture) != before);
  browser.type(Browser::kRightArrow);
  EXPECT_EQ(browser.text("#range"), "1.0411s to 1.2411s of 4s");
  browser.drag(jump, {jump.x + 300, jump.y});
  EXPECT_THAT(browser.text("#range"), testing::StartsWith("9"));
  browser.turn_wheel(jump, 2000);
  EXPECT_EQ(browser.text("#range"), "0ms to 4s of 4s");

  browser.click("#next-drop");
  EXPECT_EQ(browser.text("#causes h2"), "drop:pad.b because unbound");
  browser.click("#entries button:last-child");
  EXPECT_THAT(browser.text("#range"), testing::EndsWith("of 306ms"));

  const std::string background = "getComputedStyle(document.body).backgroundColor";
  const nlohmann::json light = browser.evaluate(background);
  browser.click("#theme");
  EXPECT_NE(browser.evaluate(background), light);
  EXPECT_EQ(browser.evaluate("performance.getEntriesByType('resource').length"), 0);

  browser.evaluate("console.error('the tests would hear of this')");
  EXPECT_THROW(browser.click("#theme"), std::runtime_error);
}

TEST(Timeline, LatencyLinksItsFiguresToTheirPresses) {
  const Scratch scratch;
  scratch.write("in.txt", "at 105ms tap pad.a\nat 300ms tap pad.a\nat 2030ms tap pad.a");
  const std::string command = "retap latency in.txt --game platformer --rates 30hz 60hz --html ";
  ASSERT_EQ(scratch.shell(command + "page.html --set bug=late_anim").status, 0);
  Browser browser(scratch.path("page.html"));

  EXPECT_EQ(browser.text("h1"), "anim:jump adds a frame");
  EXPECT_THAT(browser.text("#causes p"), HasSubstr("105ms, frame 4 of 30hz"));
  EXPECT_THAT(browser.text("tr[aria-current=true]"), HasSubstr("36.7\t61.7\t61.7\t1/1/1"));
  browser.click(".bars button:enabled");
  EXPECT_THAT(browser.text("#causes p"), HasSubstr("2.03s"));
  browser.click("tbody tr:last-child td:last-child button");
  EXPECT_THAT(browser.text("#causes p"), HasSubstr("300ms, frame 18 of 60hz"));
  EXPECT_THAT(browser.text("#chain"), HasSubstr("drop:jump because expired"));

  EXPECT_EQ(scratch.shell(command + "in.txt").status, 2);
  scratch.write("in.txt", "at 5ms move pad.lefttrigger to 0.1");
  ASSERT_EQ(scratch.shell(command + "empty.html").status, 0);
  browser.open(scratch.path("empty.html"));
  EXPECT_EQ(browser.text("h1"), "There is no press to measure");
  EXPECT_THAT(browser.text("#plots"), HasSubstr("pad.lefttrigger, raw"));
}

TEST(Timeline, CompareOpensOnTheEatenPress) {
  const Scratch scratch;
  scratch.write("in.txt", "at 1105ms tap pad.a for 10ms");
  const std::string command = "retap compare in.txt --game platformer --rates 30hz 144hz --html ";
  ASSERT_EQ(scratch.shell(command + "rates.html --set bug=eaten_press --phases 2").status, 1);
  Browser browser(scratch.path("rates.html"));
  EXPECT_EQ(
      browser.text("h1"),
      "1 of 1 press of pad.a is lost at 30hz; it was down for under 11 ms, between two frames");
  EXPECT_THAT(browser.text("#details"), HasSubstr("retap why in.txt state:jumping"));
  EXPECT_EQ(browser.text("#causes h2"), "input:pad.a");
  EXPECT_THAT(browser.text("#causes"), HasSubstr("action:jump"));
  EXPECT_THAT(browser.text("#other-runs"), HasSubstr("state:jumping"));

  ASSERT_EQ(scratch.shell(command + "sides.html --set buffer=1ms --set buffer=2ms").status, 0);
  browser.open(scratch.path("sides.html"));
  EXPECT_EQ(browser.text("h1"), "No outcome differs");
  EXPECT_EQ(browser.evaluate("$$('#runs canvas').length"), 4);
}

}  // namespace
}  // namespace retap::test
