#include "edit/trim.hpp"

#include "takes.hpp"

namespace retap::test {
namespace {

Take trimmed(const Take& take, TrimSpan span, Lines* warnings = nullptr) {
  const Scratch scratch;
  save_take(take, scratch.path("a.take"));
  Take part;
  trim_take(scratch.path("a.take"),
            {.warn = [&](const std::string& text) { warnings->push_back(text); }}, span, part);
  return part;
}

TEST(Trim, WhatWasHeldAtTheCutIsStillHeld) {
  const Take part = trimmed(take_from_text(R"(
      at 1ms plug pad
      at 2ms press pad.a
      at 2ms tap pad.b for 1ms
      at 3ms move pad.leftx to 0.5
      at 4ms move mouse.move by 3 0
      at 5ms press pad2.a
      at 6ms unplug pad2
      at 10ms press pad.x
      at 15ms release pad.a
      at 20ms release pad.x)"),
                            {10ms, 20ms});
  EXPECT_THAT(samples_of(part), ElementsAre("0 present pad", "0 present mouse", "0 pad.a 1",
                                            "0 pad.leftx 0.5", "0 pad.x 1", "5ms pad.a 0"));
  EXPECT_EQ(part.end, 10ms);
}

TEST(Trim, APadThatTookAnothersPlaceTakesItAgain) {
  const Take take =
      take_from_text("at 1ms unplug pad\nat 2ms plug pad2\nat 3ms tap pad2.a for 5ms");
  EXPECT_THAT(
      samples_of(trimmed(take, {5ms})),
      ElementsAre("0 present pad", "0 unplug pad", "0 plug pad2", "0 pad2.a 1", "3ms pad2.a 0"));
}

TEST(Trim, AStickThatLeftItsRestDoesNotGoBack) {
  Take take = pad_take();
  take.header.channels[0].rest = 900;
  take.records = {{.time = 1ms, .value = 0}};
  take.end = 5ms;
  EXPECT_THAT(samples_of(trimmed(take, {2ms})), ElementsAre("0 present pad"));
}

TEST(Trim, AGamesTakeKeepsItsCommandsAndSaysThatItDropsItsHashes) {
  Take take = pad_take();
  for (const char* command : {"tag grounded", "push menu", "untag grounded"}) {
    take.add({.time = 1ms, .kind = RecordKind::command, .text = command});
  }
  take.add({.time = 2ms, .kind = RecordKind::blur});
  take.add({.time = 8ms, .kind = RecordKind::frame});
  take.add({.time = 8ms, .kind = RecordKind::frame_values, .text = "hash"});

  Lines warnings;
  EXPECT_EQ(trimmed(take, {.to = 9ms}, &warnings).records, take.records);
  EXPECT_THAT(warnings, IsEmpty());
  const Take part = trimmed(take, {5ms}, &warnings);
  EXPECT_THAT(part.records,
              ElementsAre(Record{.kind = RecordKind::command, .text = "push menu"},
                          Record{.kind = RecordKind::command, .text = "untag grounded"},
                          Record{.kind = RecordKind::blur},
                          Record{.time = 3ms, .kind = RecordKind::frame}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("dropped the game's frame hashes")));
}

TEST(Trim, ASpanOutsideTheTakeIsRefused) {
  EXPECT_THAT(error_of([] { trimmed(moving_pad_take(1s), {2s}); }), HasSubstr("it ends at 1s"));
  EXPECT_THAT(error_of([] {
                trimmed(moving_pad_take(1s), {5ms, 5ms});
              }),
              HasSubstr("nothing lies"));
}

}  // namespace
}  // namespace retap::test
