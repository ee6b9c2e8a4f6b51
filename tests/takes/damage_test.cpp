#include <nlohmann/json.hpp>

#include "take/block.hpp"
#include "take/salvage.hpp"
#include "take/take_writer.hpp"
#include "takes.hpp"

namespace retap::test {
namespace {

class Damage : public testing::Test {
 protected:
  Damage() {
    save_take(whole, scratch.path("whole.take"));
    bytes = scratch.read("whole.take");
    InputFile file(scratch.path("whole.take"));
    for (std::uint64_t at = kPreambleBytes; at < file.size();
         at = read_framed_block(file, at).next_offset) {
      blocks.push_back(at);
    }
  }

  std::string refusal(std::string_view damaged) {
    return error_of([&] { open_input(scratch.write("damaged", damaged)); });
  }

  Take recovered(std::string_view damaged) {
    Take take;
    salvage = salvage_take(scratch.write("damaged", damaged), take);
    return take;
  }

  [[nodiscard]] std::string flipped(std::size_t offset, int bit = 0) const {
    std::string damaged = bytes;
    damaged[offset] = static_cast<char>(damaged[offset] ^ 1 << bit);
    return damaged;
  }

  Scratch scratch;
  Take whole = moving_pad_take(3s);  // a chunk each second
  std::string bytes;
  std::vector<std::size_t> blocks;  // the header, three chunks and the end
  Salvage salvage;
};

TEST_F(Damage, ACutAtAnyByteIsRefusedAtOpening) {
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    ASSERT_THAT(refusal(bytes.substr(0, size)),
                AllOf(HasSubstr("unfinished"), HasSubstr("offset " + std::to_string(size)),
                      HasSubstr("retap recover")));
  }
  EXPECT_THAT(error_of([&] { open_input(scratch.write("empty.take", "")); }),
              AllOf(HasSubstr("offset 0"), HasSubstr("retap recover")));
}

TEST_F(Damage, AnyChangedBitIsRefusedAtOpening) {
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    const auto next = std::ranges::upper_bound(blocks, bit / 8);
    const std::size_t block = next == blocks.begin() ? 0 : *(next - 1);
    ASSERT_THAT(refusal(flipped(bit / 8, static_cast<int>(bit % 8))),
                AllOf(HasSubstr("corrupt at offset " + std::to_string(block) + ":"),
                      HasSubstr("retap recover")));
  }
}

TEST_F(Damage, AMissingChunkOrATailIsRefused) {
  EXPECT_THAT(refusal(bytes.substr(0, blocks[2]) + bytes.substr(blocks[3])), HasSubstr("missing"));
  EXPECT_THAT(refusal(bytes + bytes), HasSubstr("bytes follow its end record"));
}

TEST_F(Damage, RecoveryKeepsTheChunksAfterItAndMarksTheGap) {
  ASSERT_EQ(blocks.size(), 5U);
  std::vector<Record> expected = whole.records;
  std::erase_if(expected,
                [](const Record& record) { return record.time > 1s && record.time <= 2s; });
  expected.insert(expected.begin() + 201,
                  {{.time = 1s, .kind = RecordKind::gap},
                   {.time = 2s, .kind = RecordKind::state, .index = 0, .value = 2000},
                   {.time = 2s, .kind = RecordKind::state, .index = 1, .value = 1}});
  for (std::size_t offset = blocks[2]; offset < blocks[3]; ++offset) {
    ASSERT_EQ(recovered(flipped(offset)).records, expected) << offset;
  }
  EXPECT_EQ(recovered(std::string(bytes).erase(blocks[2] + 30, 9)).records, expected);
  ASSERT_EQ(salvage.lost.size(), 1U);
  EXPECT_EQ(salvage.lost[0].to, 2s);
}

TEST_F(Damage, ABrokenHeaderOrEndLosesNoRecord) {
  for (const std::size_t offset :
       {std::size_t{0}, std::size_t{9}, blocks[0] + 25, blocks[4] + 25}) {
    const Take take = recovered(flipped(offset));
    EXPECT_EQ(take.records, whole.records);
    EXPECT_EQ(take.header, whole.header);
    EXPECT_THAT(salvage.lost, IsEmpty());
  }
}

TEST_F(Damage, AChunkCarriesTheDevicesThatCameLate) {
  const std::unique_ptr<RecordSink> sink = create_take(scratch.path("late.take"), false);
  sink->write({}, {});
  sink->write(whole.header, whole.records);
  sink->finish(whole.header, whole.end);
  bytes = scratch.read("late.take");
  const Take take = recovered(flipped(bytes.find("\xc1RTC") + 25).substr(0, bytes.size() - 1));
  EXPECT_EQ(take.header, whole.header);
  EXPECT_EQ(take.records.back(), whole.records.back());
}

TEST_F(Damage, RecoverSaysHowToGetATakeThatFollowsTheEnd) {
  scratch.write("two.take", bytes + bytes);
  const std::string tail = "tail -c " + std::to_string(bytes.size());
  EXPECT_THAT(scratch.shell("retap recover two.take -o first.take").out,
              AllOf(HasSubstr("left out the " + std::to_string(bytes.size()) + " bytes after"),
                    HasSubstr('`' + tail + '`')));
  EXPECT_EQ(load_take(scratch.path("first.take")).records, whole.records);
  EXPECT_EQ(scratch.shell(tail + " two.take | cmp - whole.take").status, 0);

  const Outcome json = scratch.shell("retap recover two.take -o again.take --json");
  EXPECT_EQ(nlohmann::json::parse(json.out)["bytes_after_end"], bytes.size());
}

TEST_F(Damage, CommandsRefuseACutTakeUntilItIsRecovered) {
  scratch.write("cut.take", bytes.substr(0, blocks[3] + 5));
  const Outcome exported = scratch.shell("retap export cut.take");
  EXPECT_EQ(exported.status, 2);
  EXPECT_EQ(exported.out, "");
  EXPECT_THAT(exported.err, HasSubstr("`retap recover cut.take -o NEW.take`"));

  const Outcome info = scratch.shell("retap info cut.take --json");
  EXPECT_EQ(info.status, 2);
  EXPECT_EQ(nlohmann::json::parse(info.out)["complete"], false);
  EXPECT_EQ(nlohmann::json::parse(info.out)["samples"], 401);

  EXPECT_EQ(scratch.shell("retap recover cut.take -o saved.take").out,
            "wrote saved.take: 401 samples from 1 device in 2s\n"
            "the take had no end record, so anything after 2s is lost\n");
  EXPECT_EQ(scratch.shell("retap info saved.take").status, 0);
}

}  // namespace
}  // namespace retap::test
