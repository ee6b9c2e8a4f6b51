#include "model/sample_codec.hpp"

#include "takes.hpp"
#include "text/step_player.hpp"

namespace retap::test {
namespace {

Lines decoded(std::initializer_list<Record> records) {
  Take take = pad_take();
  take.records = records;
  const Lines lines = samples_of(take);
  return {lines.begin() + 1, lines.end()};
}

TEST(SampleCodec, TheEndsOfARangeAreExact) {
  EXPECT_THAT(decoded({{.value = -32768},
                       {.value = 0},
                       {.value = 32767},
                       {.value = 40000},
                       {.index = 3, .value = 255},
                       {.index = 3, .value = -4}}),
              ElementsAre("0 pad.lefty 1", "0 pad.lefty 0", "0 pad.lefty -1", "0 pad.lefty -1",
                          "0 pad.lefttrigger 1", "0 pad.lefttrigger 0"));
}

TEST(SampleCodec, AHatReadsAsTwoButtons) {
  EXPECT_THAT(
      decoded({{.index = 2, .value = -1}, {.index = 2, .value = 1}, {.index = 2, .value = 0}}),
      ElementsAre("0 pad.dpup 1", "0 pad.dpup 0", "0 pad.dpdown 1", "0 pad.dpdown 0"));
}

TEST(SampleCodec, AfterAGapAnAxisComesBackAndAButtonDoesNot) {
  EXPECT_THAT(decoded({{.kind = RecordKind::state, .index = 1, .value = 1},
                       {.time = 1ms, .kind = RecordKind::gap},
                       {.time = 1ms, .kind = RecordKind::state, .index = 1, .value = 1},
                       {.time = 1ms, .kind = RecordKind::state, .index = 3, .value = 255}}),
              ElementsAre("0 pad.a 1", "1ms gap pad", "1ms pad.lefttrigger 1"));
}

TEST(SampleCodec, RestValuesApplyWhenTheDeviceComes) {
  Take take = pad_take();
  take.header.channels[3].rest = 51;
  EXPECT_THAT(samples_of(take), ElementsAre("0 present pad", "0 pad.lefttrigger 0.2"));
  take.header.devices[0].there_from_start = false;
  take.add({.time = 5ms, .kind = RecordKind::plug});
  EXPECT_THAT(samples_of(take), ElementsAre("5ms plug pad", "5ms pad.lefttrigger 0.2"));
}

TEST(SampleCodec, AKeyboardsMouseButtonIsTheMouses) {
  Take take;
  take.header.devices = {{{DeviceKind::key}}};
  take.header.channels = {{.control = Control::mouse_left}};
  take.records = {{.value = 1}, {.kind = RecordKind::unplug}};
  EXPECT_THAT(samples_of(take),
              ElementsAre("0 present key", "0 mouse.left 1", "0 unplug key", "0 unplug mouse"));
}

TEST(SampleCodec, AScriptsSamplesComeBackExactly) {
  StepPlayer player;
  for (const char* line :
       {"plug pad2", "move pad2.lstick to 0.5 -1", "tap pad2.righttrigger", "battery pad2 9",
        "move pad2.gyro to 2000 -0.000001 0", "blur", "unplug pad2"}) {
    player.add(3ms, *parse_input_step(split_words(line)));
  }
  TakeHeader header;
  SampleEncoder encoder;
  SampleDecoder decoder;
  std::vector<Sample> given;
  std::vector<Sample> back;
  for (; player.peek() != nullptr; player.pop()) {
    given.push_back(*player.peek());
    decoder.decode(header, *encoder.encode(header, given.back()), back);
  }
  EXPECT_EQ(back, given);
  EXPECT_EQ(back.at(1).raw, 16384);
  EXPECT_EQ(back.at(2).raw, -32767);
}

}  // namespace
}  // namespace retap::test
