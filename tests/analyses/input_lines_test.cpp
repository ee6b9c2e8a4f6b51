#include <gmock/gmock.h>

#include "subjects.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// One line of each kind, none of which matters to a jump from 1 s on.
constexpr const char* kOtherInput = R"(
  at 0ms type "Hi"
  at 200ms click 12 8
  at 300ms move mouse to 40 8 over 20ms
  at frame 12 tap pad.y for 3 frames
  at 500ms tap pad.back every 100ms until 700ms
)";

std::string shrunk(const Workshop& shop, const std::string& script, const std::string& flags) {
  shop.write("in.retap", script);
  std::string text = shop.json("shrink in.retap --force -o out.retap " + flags)["script"];
  EXPECT_EQ(shop.status("test out.retap"), 1) << text;
  return text;
}

TEST(ShrinkInputLines, KeepsTheActionAndTheWaitThatMatter) {
  const Workshop shop;
  const std::string script = shrunk(
      shop,
      std::string("game platformer\nrates 30hz 144hz\ntest t") + kOtherInput +
          "wait player.y == 0 after 1s within 1s as rest\nat rest+5ms tap action:jump for 10ms\n"
          "expect each action:jump -> state:jumping within 50ms if player.y == 0",
      "--set bug=eaten_press --passes-with platformer");
  EXPECT_THAT(script, HasSubstr("wait player.y == 0"));
  EXPECT_THAT(script, HasSubstr("tap action:jump"));
  for (const char* gone : {"type", "click", "mouse", "frame", "every"})
    EXPECT_THAT(script, Not(HasSubstr(gone)));
  EXPECT_EQ(shop.status("test out.retap --set bug=none"), 0);
}

TEST(ShrinkInputLines, CutsAutofireDownToTheTapThatIsLost) {
  const Workshop shop;
  const std::string script =
      shrunk(shop,
             "game lib bad.so\ntest t\nat 0ms tap pad.a every 200ms until 9s\n"
             "at frame 299 tap pad.b for 5 frames\n"
             "expect each input:pad.a -> state:jumping within 50ms",
             "--passes-with lib:good.so");
  EXPECT_THAT(script, HasSubstr("at frame 299 tap pad.b for 5 frames\n"));
  EXPECT_THAT(script, Not(HasSubstr("every")));
}

TEST(ShrinkInputLines, CutsTextDownToItsKey) {
  const Workshop shop;
  EXPECT_THAT(shrunk(shop, "test t\nat 0ms type \"the quick fox\"\nexpect no input:key.k", ""),
              HasSubstr("type \"k\""));
}

TEST(MarginInputLines, MovesEachKindOfPress) {
  const Workshop shop;
  shop.write("keys.toml", "bind = [{ action = \"jump\", control = \"pad.a\" }]");
  shop.write("in.retap", R"(bindings keys.toml
    rates 50hz
    test t
    at 500ms press action:jump
    at 520ms release action:jump
    at frame 25 tap pad.b for 2 frames
    at 400ms type "ab"
    at 500ms click 1 1
    at 300ms tap pad.x every 200ms until 501ms
    expect once action:jump between 470ms and 510ms
    expect once input:pad.b between 470ms and 510ms
    expect once input:key.b between 470ms and 510ms
    expect once input:mouse.left between 470ms and 510ms
    expect once input:pad.x between 470ms and 510ms)");
  const nlohmann::json presses = shop.json("margin in.retap --limit 50ms")["tests"][0]["presses"];
  ASSERT_EQ(presses.size(), 5);
  for (const nlohmann::json& press : presses) {
    EXPECT_EQ(press["rates"][0]["early_us"], 30'000) << press;
    EXPECT_EQ(press["rates"][0]["late_us"], 9'900) << press;
  }
  EXPECT_EQ(presses[0]["control"], "action:jump");
  EXPECT_EQ(presses[1]["frame"], 25);
}

TEST(StressInputLines, ASoundGameWithstandsThem) {
  const Workshop shop;
  shop.write("in.retap", std::string("game platformer\ntest t") + kOtherInput +
                             "at 1s tap action:jump for 4 frames\n"
                             "wait player.y > 1 within 1s as high\nexpect once state:jumping");
  const nlohmann::json faults = shop.json("stress in.retap --seeds 4")["tests"][0]["faults"];
  ASSERT_EQ(faults.size(), 7);
  for (const nlohmann::json& fault : faults) EXPECT_GT(fault["passed"], 0) << fault;
}

TEST(StressInputLines, ABounceHitsTheControlThatWasPressed) {
  const Workshop shop;
  for (const auto& [line, control] :
       {std::pair("at 100ms tap action:jump", "pad.a"),
        {"at frame 9 tap pad.b for 2 frames", "pad.b"},
        {"at 100ms tap pad.b for 2 frames\nat 100ms tap pad.x for 2 frames", "pad.b"},
        {"at 100ms type \"Q\"", "key.q"},
        {"at 100ms click right at 5 5", "mouse.right"}}) {
    shop.write("in.retap",
               fmt::format("game platformer\ntest t\n{}\nexpect once input:{}", line, control));
    EXPECT_EQ(shop.status("stress in.retap --fault bounce --force -o out.retap"), 1) << line;
    EXPECT_THAT(shop.shell("retap test out.retap").out, HasSubstr("2 times")) << line;
  }
}

}  // namespace
}  // namespace retap::test
