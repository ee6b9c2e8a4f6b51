// What the logger gets of input that comes from text or from a log.

#include "logger_test.hpp"

namespace retap::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ScriptedSdl : public LoggerTest {
 protected:
  /// The logger's lines that begin with one of `starts`. It logs from time 0 on.
  std::vector<std::string> logged(const std::string& input, const std::vector<std::string>& starts,
                                  const std::string& flags = "") {
    scratch.write("input.txt", input);
    const Outcome outcome = scratch.shell("env -u DISPLAY retap replay input.txt --timeout 120s " +
                                          flags + " -- ./logger log from-start");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::string> lines = lines_of(scratch.read("log"));
    std::erase_if(lines, [&](const std::string& line) {
      return std::ranges::none_of(starts,
                                  [&](const auto& start) { return line.starts_with(start); });
    });
    return lines;
  }
};

TEST_P(ScriptedSdl, TheFirstFingerWorksTheMouseToo) {
  EXPECT_THAT(
      logged("at 100ms move pointer.finger1pos to -0.5 0.6\nat 100ms press pointer.finger1\n"
             "at 200ms move pointer.finger10pos to 0.5 0\nat 200ms press pointer.finger10\n"
             "at 300ms move pointer.finger1pos to 0 0.6\nat 350ms tap key.f1 for 1ms\n"
             "at 400ms release pointer.finger1\nat 500ms release pointer.finger10\n",
             {"finger", "click", "motion", "screen"}),
      ElementsAre(
          "motion 25 10 by 0 0 buttons 0 of 4294967295 in 2",
          "click 1 1 clicks 1 at 25 10 of 4294967295 in 2", "finger 0 1 0.25 0.2 by 0 0 1 in 2",
          "finger 0 2 0.75 0.5 by 0 0 1 in 2", "motion 50 10 by 25 0 buttons 1 of 4294967295 in 2",
          "finger 2 1 0.5 0.2 by 0.25 0 1 in 2", "screen retap touch screen type 0 fingers [50 75]",
          "click 1 0 clicks 1 at 50 10 of 4294967295 in 2", "finger 1 1 0.5 0.2 by 0 0 1 in 2",
          "finger 1 2 0.75 0.5 by 0 0 1 in 2"));
}

TEST_P(ScriptedSdl, AScreensLogClicksOnlyByItsFinger) {
  const std::string log =
      "N: Synthetic screen\nI: 0018 0001 0002 0003\nP: 02 00 00 00 00 00 00 00\n"
      "A: 35 0 100 0 0 0\nA: 36 0 100 0 0 0\nA: 39 0 65535 0 0 0\n"
      "E: 0.000000 0000 0000 0000\n"
      "E: 0.100000 0003 0039 0007\nE: 0.100000 0003 0035 0020\nE: 0.100000 0003 0036 0080\n"
      "E: 0.100000 0000 0000 0000\nE: 0.200000 0003 0039 -001\nE: 0.200000 0000 0000 0000\n";
  EXPECT_THAT(logged("# EVEMU 1.3\n" + log, {"finger", "click", "motion"}),
              ElementsAre("motion 20 40 by 0 0 buttons 0 of 4294967295 in 2",
                          "click 1 1 clicks 1 at 20 40 of 4294967295 in 2",
                          "finger 0 1 0.2 0.8 by 0 0 1 in 2",
                          "click 1 0 clicks 1 at 20 40 of 4294967295 in 2",
                          "finger 1 1 0.2 0.8 by 0 0 1 in 2"));
}

TEST_P(ScriptedSdl, APadHasATouchpad) {
  EXPECT_THAT(logged("at 100ms move pad.finger2pos to -1 1\nat 100ms press pad.finger2\n"
                     "at 200ms move pad.finger2x to 0\nat 300ms release pad.finger2\n",
                     {"touchpad"}),
              ElementsAre("touchpad 0 1 0 1 0 0 1", "touchpad 1 1 0 1 0.5 0 1",
                          "touchpad 2 1 0 1 0.5 0 0"));
}

TEST_P(ScriptedSdl, APressAtTheInstantOfItsPadArrivesAndNothingElseDoes) {
  EXPECT_THAT(
      logged("at 0ms tap pad.a\nat 500ms plug pad2\nat 500ms tap pad2.b\n",
             {"pad ", "joy axis", "joy hat"}),
      ElementsAre("pad button 1 0 1", "pad button 1 0 0", "pad button 2 1 1", "pad button 2 1 0"));
}

TEST_P(ScriptedSdl, TheGuideButtonIsReleasedWhenTheTakeSaysSo) {
  EXPECT_THAT(logged("at 200ms tap pad.guide for 20ms\nat 240ms tap pad.guide for 20ms\n"
                     "at 280ms press pad.a\n",
                     {"pad "}),
              ElementsAre("pad button 1 5 1", "pad button 1 5 0", "pad button 1 5 1",
                          "pad button 1 5 0", "pad button 1 0 1"));
}

TEST_P(ScriptedSdl, AWheelOfATextTakeHasItsIdsAndItsRest) {
  EXPECT_THAT(
      logged("device joy \"Synthetic wheel\" id 0003 046d c24f 0111 present\n"
             "channel 0 joy absolute axis0 code 0 as joy.axis0 range -32768 0 32767\n"
             "channel 1 joy absolute axis1 code 1 as joy.axis1 range -32768 0 32767 rest 32767\n"
             "channel 2 joy button button0 code 0 as joy.button0\n"
             "at 200ms blur\nat 300ms focus\nat 400ms tap key.f1\n",
             {"joy"}),
      ElementsAre(testing::MatchesRegex("joystick Synthetic wheel 0300....6d0400004fc2000011010000 "
                                        "ids 1133 49743 273 type 2 .*"),
                  "joystick state [0 32767] [0] []", "joystick rest [0 32767]"));
}

TEST_P(ScriptedSdl, WithoutTheFocusAControlOnlyGoesBackToRest) {
  EXPECT_THAT(logged("at 200ms press pad.a\nat 300ms blur\nat 400ms tap pad.b\n"
                     "at 400ms move pad.leftx to 1\nat 450ms move pad.leftx to 0\n"
                     "at 500ms tap key.a\nat 600ms release pad.a\n",
                     {"pad ", "key", "blur 2"}),
              ElementsAre("pad button 1 0 1", "blur 2", "pad button 1 0 0"));
}

TEST_P(ScriptedSdl, ARaisedWindowGetsTheInput) {
  EXPECT_THAT(logged("at 100ms tap key.f3\nat 200ms tap mouse.left\nat 300ms tap key.a\n"
                     "at 400ms move pointer.focus to 2\nat 500ms tap key.f2\nat 600ms tap key.b\n",
                     {"text", "click 1 1", "focus"}),
              ElementsAre("focus 1", "focus 2", "focus 1", "click 1 1 clicks 1 at 100 50 of 0 in 1",
                          "text a in 1", "focus 2", "focus 1", "text b in 1"));
}

TEST_P(ScriptedSdl, AProfileAndFingersOutliveATakeAndItsExport) {
  scratch.write("a.txt",
                "device pad Synthetic profile \"axes:1,buttons:3,hats:0,a:b2,righttrigger:a0~,\"\n"
                "at 200ms press pad.a\nat 300ms move pad.righttrigger to 1\n"
                "at 400ms move pointer.window to 1\nat 500ms press pointer.finger3\n");
  const Outcome exported =
      scratch.shell("retap import a.txt -o a.take >&2 && retap export a.take --format text");
  EXPECT_THAT(logged(exported.out, {"joy", "pad button", "finger"}),
              ElementsAre("pad button 1 0 1", "joy button 1 2 1", "joy axis 1 0 32767",
                          "joy axis 1 0 -32768", "finger 0 1 0.5 0.5 by 0 0 1 in 1"))
      << exported.err;
}

TEST_P(ScriptedSdl, SettingsGiveTheLayoutAndTheLocks) {
  EXPECT_THAT(logged("at 100ms tap key.y\nat 200ms tap key.keypad_1\nat 300ms tap key.equals\n"
                     "at 400ms tap key.e\n",
                     {"text"}, "--set keyboard.layout=de --set keyboard.locks=caps,num"),
              ElementsAre("text Z in 2", "text 1 in 2", "text É in 2"));
  EXPECT_THAT(logged("at 100ms tap key.keypad_1\n", {"text"}), IsEmpty());
  EXPECT_THAT(logged("at 100ms tap key.capslock\nat 200ms tap key.w\n", {"text"},
                     "--set keyboard.layout=us,ru --set keyboard.options=grp:caps_toggle"),
              Contains("text ц in 2"));
}

TEST_P(ScriptedSdl, TypedTextFindsItsKeysInTheLayout) {
  scratch.write("a.retap",
                "game sdl ./logger log from-start\nset keyboard.layout de\n"
                "test t\n  at 100ms type \"z@^\"\n  expect once input:key.y\n");
  const Outcome outcome = scratch.shell("retap test a.retap --timeout 120s && grep ^text " +
                                        shell_word(scratch.path("log")));
  EXPECT_THAT(outcome.out, HasSubstr("text z in 2\ntext @ in 2\ntext ^ in 2\n")) << outcome.err;
}

TEST_P(ScriptedSdl, ABadKeyboardSettingIsRefused) {
  scratch.write("input.txt", "at 0ms tap key.a");
  for (const auto& [setting, message] :
       {std::pair{"layout=xx", "there is no layout \"xx\""},
        {"layout=../symbols/fr", "there is no layout \"../symbols/fr\""},
        {"locks=scroll", "expected caps, num"},
        {"layuot=fr", "unknown setting \"keyboard.layuot\""}}) {
    const Outcome outcome = scratch.shell(std::string("retap replay input.txt --set keyboard.") +
                                          setting + " -- ./logger log");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

INSTANTIATE_TEST_SUITE_P(, ScriptedSdl, kEverySdl, kNameOfSdl);

}  // namespace
}  // namespace retap::test
