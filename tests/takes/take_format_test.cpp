#include "support/places.hpp"
#include "support/property.hpp"
#include "take/block.hpp"
#include "take/take_writer.hpp"
#include "takes.hpp"

namespace retap::test {
namespace {

std::string refusal_of(std::string_view bytes) {
  const Scratch scratch;
  return error_of([&] { load_take(scratch.write("forged.take", bytes)); });
}

TEST(TakeFormat, AnyTakeComesBackAsItWasWritten) {
  const Scratch scratch;
  check_property(40, [&](std::uint64_t seed) {
    const Take take = random_take(seed, static_cast<int>(seed % 1500));
    save_take(take, scratch.path("a.take"));
    const Take back = load_take(scratch.path("a.take"));
    RC_ASSERT(back.header == take.header);
    RC_ASSERT(back.records == take.records);
    RC_ASSERT(back.end.count() == take.end.count());
  });
}

TEST(TakeFormat, AChunkThatLiesIsRefused) {
  const auto refusal_with = [](const Record& record) {
    ColumnWriter columns(0us);
    columns.add(record);
    return refusal_of(
        forged_take(pad_take().header, BlockPacker().pack({.end = 1s, .columns = columns.take()})));
  };
  EXPECT_EQ(refusal_with({.time = 1s, .index = 3}), "");
  EXPECT_THAT(refusal_with({.index = 4}), HasSubstr("channel is not declared"));
  EXPECT_THAT(refusal_with({.kind = RecordKind::plug, .index = 1}),
              HasSubstr("device is not declared"));
  EXPECT_THAT(refusal_with({.time = 2s}), HasSubstr("after the end"));
  EXPECT_THAT(refusal_with({.late = 1us}), HasSubstr("late by more"));
  EXPECT_THAT(refusal_with({.kind = RecordKind{99}}), HasSubstr("kind is unknown"));
  EXPECT_THAT(refusal_of(forged_take({}, zstd_of(std::string(64, '\xff')))),
              HasSubstr("Cap'n Proto"));
  EXPECT_THAT(refusal_of(forged_take({}, zstd_of(std::string(kMaxBlockBytes + 8, '\0')))),
              HasSubstr("over the limit of 16 MiB"));
}

TEST(TakeFormat, AHeaderThatLiesIsRefused) {
  const auto refusal_with = [](const Channel& channel) {
    TakeHeader header = pad_take().header;
    header.channels.push_back(channel);
    return refusal_of(forged_take(header, BlockPacker().pack({})));
  };
  EXPECT_THAT(refusal_with({.device = 1}), HasSubstr("device is not declared"));
  EXPECT_THAT(refusal_with({.control = Control::end}), HasSubstr("does not exist"));
  EXPECT_THAT(refusal_with({.min = 5}), HasSubstr("out of order"));
}

TEST(TakeFormat, WhatNoReaderWouldAcceptIsNotWritten) {
  const Scratch scratch;
  Take backwards = pad_take();
  backwards.records = {{.time = 2ms}, {.time = 1ms}};
  EXPECT_THAT(error_of([&] { save_take(backwards, scratch.path("a.take")); }),
              HasSubstr("follows one at 2ms"));
  Take huge = pad_take();
  huge.add({.kind = RecordKind::checkpoint, .text = std::string(kMaxBlockBytes, 'x')});
  EXPECT_THAT(error_of([&] { save_take(huge, scratch.path("a.take")); }), HasSubstr("16 MiB"));
  EXPECT_FALSE(scratch.has("a.take"));
}

TEST(TakeFormat, ANewerVersionIsNoDamage) {
  EXPECT_THAT(
      refusal_of({"\x89RETAP\r\n\x02\0\0\0\x55\xc3\x81\x6b", 16}),
      AllOf(HasSubstr("version 2"), HasSubstr("up to version 1"), Not(HasSubstr("recover"))));
}

TEST(TakeFormat, AVersion1TakeOpensWhole) {
  const Take take = load_take(source_path("tests/compat/synthetic-v1.take"));
  const Take text = load_take(source_path("tests/compat/synthetic-v1.txt"));
  EXPECT_EQ(take.records.size(), 2018U);
  EXPECT_EQ(take.records, text.records);
  EXPECT_EQ(take.header, text.header);
  EXPECT_EQ(take.end, 4s);
}

}  // namespace
}  // namespace retap::test
