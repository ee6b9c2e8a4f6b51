#include <gtest/gtest.h>

#include "script/format_script.hpp"
#include "script/parse_script.hpp"
#include "support/places.hpp"
#include "workspace.hpp"

namespace retap::test {
namespace {

/// Every kind of line, as `format_script` spells it.
constexpr const char* kEveryLine = R"(game run ./game "two words" --fast
bindings "my keys.toml"
set coyote 80ms
set title "a # b"
rates 59.94hz 30hz/polled hitch(60hz,at=90ms,for=120ms) vary(24hz,144hz,seed=7) recorded
phases 8
sampler latched
declare state:dead score

test "say \"hi\"\\\n"
  xfail "a known bug"
  allow gaps
  restore long.take at 432.5s
  at 433s press pad2.a
  at 433s release pad2.a
  at 433s tap key.space for 7ms
  at 433s repeat key.w
  at 433s move pad.lstick to 0.5 -1 over 100ms
  at 433s move mouse.move by 3 -4
  at 433s plug joy2
  at 433s battery pad 5
  at 433s unplug joy2
  at 433s blur
  at 433s focus
  at 433s play log.csv from 1s to 2s map map.toml
  at 433s push menu@2
  at 433s pop menu@2
  at 433s tag grounded
  at 433s untag grounded
  at 433s disable all
  at 433s enable pad.a
  at 433s rebind jump pad.a to key.j
  wait print:"Level 2" within 5s as loaded
  at loaded+105ms tap pad.a for 50ms
  wait state:dead after loaded within 1s as died
  wait score > 30 +- 0.5 within 2s as high
  at frame 7 tap action:move:left@2 for 3 frames
  at frame 7+1ms press action:jump
  at 434s tap pad.a for 20ms every 100ms until high+1s
  at 434s tap action:jump for 1 frame every 2 frames until frame 90
  at 434s type "Hi \"you\"\n" for 50ms every 100ms
  at 434s click mouse.right at 120 80 for 50ms
  at 434s release mouse.left at 1 2
  at 434s move mouse to 120 80 over 1s
  run 500s
  require once action:jump.end@2 at loaded
  expect no drop:jump before died+1us because expired
  expect count input:pad.a >= 2 between 433s and died
  expect count input:pad.a == 2 after 433s
  on 59.94hz recorded expect once state:dead in frame 7
  expect order input:pad.a action:jump each frame
  expect each input:pad.a -> action:jump within 1 frame
  expect latency input:pad.a -> action:jump p99.9 < 100ms
  expect latency input:pad.a -> action:jump != 2 frames
  expect value score == -1.5 +- 0.01 at died
  expect value mood != "12" at step 3
  expect value score > 1e-07 at end
  expect value score <= 3 always between 433s and 434s
  expect value score == 0 +- 0 total
  expect slope score >= 2 eventually after loaded
  expect same action:jump state:dead
  expect same value score at 433s +- 0.5
  expect each input:pad.a -> action:jump within 1 frame if air == 0 and mood != "sad"
  expect latency input:pad.a -> action:jump < 1s if answered if air < 1 +- 0.1
  expect value score == 50 +- 1 max between frame 3 and frame 9
  expect same slope score min after high
  expect snapshot
)";

TEST(FormatScript, GivesBackEveryKindOfLine) {
  EXPECT_EQ(format_script(parse_script(kEveryLine, {"a.retap"}).tests, ""), kEveryLine);
}

TEST(FormatScript, KeepsSettingsThatDifferWithinTheirTests) {
  const std::string text =
      "test \"a\"\n  rates 30hz\n  expect snapshot\n\ntest \"b\"\n  expect snapshot\n";
  EXPECT_EQ(format_script(parse_script(text, {"a.retap"}).tests, ""), text);
}

/// Saves the scripts of `folder` elsewhere, where they must pass as they did.
void expect_same_results_once_formatted(const std::string& folder) {
  const Scratch scratch;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".retap") continue;
    const std::string text = format_script(load_script(entry.path()).tests, scratch.path());
    const std::string copy = scratch.write(entry.path().filename(), text);
    EXPECT_EQ(format_script(load_script(copy).tests, scratch.path()), text);
  }
  const Outcome original = scratch.shell("retap test " + shell_word(folder) + " | tail -1");
  expect_outcome(scratch.shell("retap test ."), 0, original.out);
}

TEST(FormatScript, AMovedScriptStillFindsItsFiles) {
  expect_same_results_once_formatted(source_path("fixtures/brawler"));
}

TEST(FormatScript, TheSharedCasesPassAsTheyAreAndOnceFormatted) {
  SKIP_WITHOUT_SHARED();
  expect_outcome(Scratch().retap({"test", shared_path("cases")}), 0);
  expect_same_results_once_formatted(shared_path("cases"));
}

}  // namespace
}  // namespace retap::test
