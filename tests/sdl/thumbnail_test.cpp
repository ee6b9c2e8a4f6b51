#include <gmock/gmock.h>

#include "trace/frame_digest.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

class Canvas {
 public:
  Canvas(PixelSize size, std::uint32_t colour)
      : size_(size), pixels_(std::size_t{1} * size.width * size.height, colour) {}

  Canvas& fill(int x, int y, PixelSize size, std::uint32_t colour) {
    for (std::ptrdiff_t row = y; row < y + size.height; ++row)
      std::fill_n(pixels_.begin() + row * size_.width + x, size.width, colour);
    return *this;
  }

  [[nodiscard]] Picture picture() const { return {size_, pixels_}; }
  [[nodiscard]] std::string against(const Canvas& other) const {
    return Thumbnail(picture()).difference(Thumbnail(other.picture())).value_or("same");
  }

 private:
  PixelSize size_;
  std::vector<std::uint32_t> pixels_;
};

constexpr PixelSize kCanvasSize{640, 480};

TEST(Thumbnail, HasTheFormThatTakesKeep) {
  const Canvas canvas = Canvas({17, 9}, 0xff000000).fill(0, 0, {4, 9}, 0xfffe8002);
  EXPECT_EQ(Thumbnail(canvas.picture()).json().line(),
            R"({"of":[17,9],"size":[2,1],"rgb":"7f4001000000"})"
            "\n");
  EXPECT_EQ(Thumbnail(Canvas({1920, 1080}, 0).picture()).json().at("size").line(), "[64,36]\n");
  EXPECT_EQ(Thumbnail(Canvas({1, 1}, 0).picture()).json().at("size").line(), "[1,1]\n");
}

TEST(Thumbnail, AllowsRoundingAndALineThatIsOnePixelOff) {
  EXPECT_EQ(Canvas(kCanvasSize, 0x808080).against({kCanvasSize, 0x847c84}), "same");
  EXPECT_EQ(Canvas(kCanvasSize, 0)
                .fill(9, 0, {1, 480}, 0xffffff)
                .against(Canvas(kCanvasSize, 0).fill(10, 0, {1, 480}, 0xffffff)),
            "same");
}

TEST(Thumbnail, FindsASmallSpriteATintAndAnotherSize) {
  const Canvas grey(kCanvasSize, 0x808080);
  EXPECT_EQ(Canvas(grey).fill(300, 200, {8, 8}, 0x8080ff).against(grey),
            "is off by 81 of 255 near pixel 300,200, where 32 is allowed");
  EXPECT_EQ(Canvas(kCanvasSize, 0x858585).against(grey),
            "is off by 5.0 of 255 on average, where 4 is allowed");
  EXPECT_EQ(Canvas({641, 480}, 0x808080).against(grey), "is of a picture of 641x480, not 640x480");
}

TEST(Thumbnail, IsKeptEachSecondAtANewRendererAndAtTheEnd) {
  const Canvas canvas({8, 8}, 0);
  FrameDigest written;
  FrameDigest read;
  std::vector<Micros> times;
  for (Micros time = 0ms; time <= 2800ms; time += 400ms) {
    const ShownPicture shown{time > 0ms ? canvas.picture() : Picture{}, time < 1600ms ? "a" : "b",
                             time == 2800ms};
    ASSERT_TRUE(read.follow(written.add({.time = time}, false, &shown).value_or("")));
    if (read.thumbnail()) times.push_back(time);
  }
  EXPECT_THAT(times, testing::ElementsAre(400ms, 1200ms, 1600ms, 2000ms, 2800ms));
  EXPECT_EQ(read.renderer(), "b");
}

TEST(Thumbnail, OneThatIsMalformedIsRefused) {
  const auto follows = [](const std::string& keys) {
    return FrameDigest().follow(R"({"hash":"0","all":{},)" + keys + "}");
  };
  const std::string named = R"("renderer":"a","thumbnail":)";
  EXPECT_TRUE(follows(named + R"({"of":[8,8],"size":[1,1],"rgb":"0a0b0c"})"));
  for (const char* thumbnail :
       {R"({"of":[8,8],"size":[1,1],"rgb":"0a0b"})", R"({"of":[8,8],"size":[1,1],"rgb":"0a0b0x"})",
        R"({"of":[8,8],"size":[2,1],"rgb":"0a0b0c"})",
        R"({"of":[1e99,0],"size":[1,1],"rgb":"0a0b0c"})", "null"}) {
    EXPECT_FALSE(follows(named + thumbnail)) << thumbnail;
  }
}

TEST(Thumbnail, OtherValuesStillCountWhereHashesDoNot) {
  const auto digest = [](const char* hash, double score) {
    FrameDigest made;
    made.add({.values = {{"screen.hash", hash}, {"screen.sky.hash", hash}, {"score", score}}});
    return made;
  };
  EXPECT_EQ(digest("a", 1).difference_beside_picture(digest("b", 1), "the take"), std::nullopt);
  EXPECT_EQ(digest("a", 1).difference_beside_picture(digest("b", 2), "the take"),
            "score is 1, but was 2 in the take");
}

}  // namespace
}  // namespace retap::test
