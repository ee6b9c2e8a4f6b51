#include "logs/imported.hpp"
#include "logs/synthetic_logs.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

TEST(PastedLog, WithNoHeaderIsGuessedFromAllItsEvents) {
  const Imported log = import_text(
      "E: 1.000000 0003 0000 0\nE: 1.010000 0003 0000 -32768\nE: 1.020000 0001 0131 1\n");
  EXPECT_THAT(log.story(), ElementsAre("0ms pad.leftx 0", "10ms pad.leftx -1", "20ms pad.b 1"));
  EXPECT_THAT(
      log.warnings,
      ElementsAre("log:1: the log does not give the range of ABS_X; guessed -32768 to 32767"));
}

TEST(PastedLog, KeepsAReleaseWithNoPressAndAnUnknownCode) {
  const Imported log =
      import_text("E: 1.000000 0001 0039 0\nE: 1.001000 0002 0009 1\nE: 1.002000 0011 0001 1\n");
  EXPECT_THAT(log.story(), ElementsAre("0ms key.space 0"));
  EXPECT_EQ(log.records.size(), 2U);
  EXPECT_THAT(log.warnings,
              ElementsAre("log:2: REL_MISC of EV_REL is kept, but reads as no control",
                          "log:3: skipped LED_CAPSL of EV_LED, which is no button or axis"));
}

TEST(PastedLog, HasTypedKeysEchoedBeforeItsEvents) {
  EXPECT_THAT(import_text("E: 0.000001 0001 0011 0001\nwE: 0.250001 0001 0011 0002\n").story(),
              ElementsAre("0ms key.w 1", "250ms key.w repeat"));
  EXPECT_THAT(import_text("^[[AEvent: time 1.000000, type 1 (Key), code 103 (Up), value 1\n"
                          "Event: time 1.000000, -------------- Report Sync ------------\n"
                          "Event: time 1.002000, >>>>>>>>>>>>>> SYN_DROPPED <<<<<<<<<<<<\n")
                  .story(),
              ElementsAre("0ms key.up 1", "2ms key gap"));
}

TEST(PastedLog, WhoseTimeStepsBackIsShifted) {
  const Imported log = import_text(
      "E: 5.000000 0001 0011 1\nE: 5.100000 0001 0011 0\n"
      "E: 2.000000 0001 0011 1\nE: 2.030000 0001 0011 0\n");
  EXPECT_THAT(log.story(),
              ElementsAre("0ms key.w 1", "100ms key.w 0", "100ms key.w 1", "130ms key.w 0"));
  EXPECT_THAT(log.warnings,
              ElementsAre("log:3: time steps back by 3.1s; what follows is shifted by that much"));
}

TEST(PastedLog, WhoseTimeLeapsBeyondReachIsRefused) {
  EXPECT_EQ(import_error("E: 0.000000 0001 0011 1\nE: 99999999999.000000 0001 0011 0\n"),
            "log:2: this time is over 140 years after the first one");
}

TEST(PastedLog, OfOneDeviceTwiceIsOneDevice) {
  for (const std::string& text : {kEvemuPad, kEvtestPad}) {
    const Imported log = import_text(text + text);
    EXPECT_THAT(log.devices(), ElementsAre("pad:Synthetic pad"));
    EXPECT_EQ(log.story().back(), "101ms pad.a 0");
  }
}

TEST(PastedLog, WithACutListOfCodesIsNotMappedByTheirOrder) {
  const std::string xbox =
      replaced(kEvtestPad, "vendor 0xfff0 product 0x1", "vendor 0x45e product 0x28e");
  const std::string cut = replaced(replaced(xbox, "304 (BTN_SOUTH)", "315 (BTN_START)"),
                                   "    Event code 315", "[snip]\n    Event code 315");
  EXPECT_EQ(import_text(cut).story().back(), "50ms pad.start 0");
}

TEST(Evemu, ReadsTheDescriptionBesideTheEvents) {
  const Scratch scratch;
  const std::size_t events = kEvemuPad.find("\nE: ");
  scratch.write("pad.desc", kEvemuPad.substr(0, events));
  const Imported log = import_file(scratch.write("pad.events", kEvemuPad.substr(events)));
  EXPECT_EQ(log.header, import_text(kEvemuPad).header);
}

TEST(Evemu, RefusesABrokenDescription) {
  EXPECT_EQ(import_error(replaced(kEvemuPad, "A: 01 -100 100", "A: 01 low high")),
            "log:19: expected the numbers that describe the device, in \"A: 01 low high 0 0 0\"");
}

TEST(Libinput, MergesItsDevicesByTime) {
  const Imported log = import_text(kLibinputPad + R"(- node: /dev/input/event3
  evdev:
    name: "Keys"
    codes:
      1: [30]
  events:
  - evdev:
    - [  6, 990000,   1,  30,       1] # EV_KEY / KEY_A 1 (obfuscated)
    - [  7,  20000,   1,  30,       0] # EV_KEY / KEY_A 0 (obfuscated)
)");
  EXPECT_THAT(log.story(), ElementsAre("0ms pad.leftx 0.25", "0ms key.code240 1", "10ms pad.a 1",
                                       "20ms pad.lefty 0.8", "30ms key.code240 0", "60ms pad.a 0"));
  EXPECT_THAT(log.warnings, ElementsAre(HasSubstr("--show-keycodes")));
}

TEST(Libinput, SaysNothingOfAMousesHiddenScanCodes) {
  const Imported log =
      import_text("- [0, 0, 4, 4, 30] # EV_MSC / MSC_SCAN 30 (obfuscated)\n- [0, 0, 1, 272, 1]\n");
  EXPECT_THAT(log.story(), ElementsAre("0ms mouse.left 1"));
  EXPECT_THAT(log.warnings, IsEmpty());
}

TEST(Getevent, SortsDevicesThatItPrintedOutOfTurn) {
  const Imported log = import_text(
      "[ 1.005000] /dev/input/event1: EV_KEY BTN_MOUSE DOWN\n"
      "[ 1.000000] /dev/input/event2: EV_KEY KEY_SPACE DOWN\n"
      "[ 1.007000] /dev/input/event2: EV_KEY KEY_VENDOR_MAGIC DOWN\n"
      "[ 1.009000] /dev/input/event2: EV_KEY KEY_SPACE UP\n");
  EXPECT_THAT(log.story(), ElementsAre("0ms key.space 1", "5ms mouse.left 1", "9ms key.space 0"));
  EXPECT_THAT(log.warnings,
              ElementsAre("log:3: skipped an event with the unknown name \"KEY_VENDOR_MAGIC\""));
}

TEST(Getevent, KnowsANameThatItCutAfterTwentyLetters) {
  const Imported log = import_text("[ 1.000000] EV_KEY KEY_ROTATE_LOCK_TOGG DOWN\n");
  EXPECT_EQ(log.header.channels.at(0).label, "KEY_ROTATE_LOCK_TOGGLE");
}

TEST(Getevent, WithoutTimesSaysThatItsTimesAreMadeUp) {
  const Imported log = import_text("0001 0039 00000001\n0000 0000 00000000\n0001 0039 00000000\n");
  EXPECT_THAT(log.story(), ElementsAre("0ms key.space 1", "10ms key.space 0"));
  EXPECT_THAT(
      log.warnings,
      ElementsAre(
          "log:1: this log has no times, so its reports are put 10ms apart; use getevent -t"));
}

TEST(OpenLog, LeavesOtherFilesAlone) {
  EXPECT_EQ(import_error("at 105ms tap pad.a\n"), "no log");
  EXPECT_EQ(import_error(
                "Hello, world.\nE: Unable to locate package\n[    1.500000] usb 1-1: new device\n"),
            "no log");
}

}  // namespace
}  // namespace retap::test
