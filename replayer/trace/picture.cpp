#include "trace/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace retap::inline trace {
namespace {

// Takes hold thumbnails of these sizes, so they must never change.
constexpr int kLongestThumbnailSide = 64;
constexpr int kSmallestSquare = 8;

// In levels of a colour channel, of 255. A line that moves into the next square changes it by 32.
constexpr int kSquareTolerance = 32;
constexpr int kMeanTolerance = 4;

constexpr std::size_t kThumbnailChannels = 3;

PixelSize thumbnail_size(PixelSize full) {
  const int longest = std::max(full.width, full.height);
  const int square =
      std::max(kSmallestSquare, (longest + kLongestThumbnailSide - 1) / kLongestThumbnailSide);
  return {std::max(full.width / square, 1), std::max(full.height / square, 1)};
}

/// Where the square with this index starts, of `count` along a side of `length` pixels.
int square_start(int index, int count, int length) { return index * length / count; }

std::array<std::uint8_t, kThumbnailChannels> mean_colour(const Picture& picture, PixelSize from,
                                                         PixelSize to) {
  std::array<int, kThumbnailChannels> sums{};
  for (std::ptrdiff_t row = from.height; row < to.height; ++row) {
    for (const std::uint32_t argb :
         picture.pixels.subspan(row * picture.size.width + from.width, to.width - from.width)) {
      sums[0] += static_cast<std::uint8_t>(argb >> 16);
      sums[1] += static_cast<std::uint8_t>(argb >> 8);
      sums[2] += static_cast<std::uint8_t>(argb);
    }
  }
  const int count = (to.width - from.width) * (to.height - from.height);
  std::array<std::uint8_t, kThumbnailChannels> mean{};
  std::ranges::transform(sums, mean.begin(), [&](int sum) { return (sum + count / 2) / count; });
  return mean;
}

std::optional<PixelSize> parse_pixel_size(const Json& json) {
  constexpr double kLongestSide = 65'536;
  const Json::Array* sides = json.items();
  const auto is_side = [&](const Json& side) {
    return side.number() >= 1.0 && side.number() <= kLongestSide;
  };
  if (sides == nullptr || sides->size() != 2 || !std::ranges::all_of(*sides, is_side)) return {};
  return PixelSize{static_cast<int>(*sides->front().number()),
                   static_cast<int>(*sides->back().number())};
}

}  // namespace

bool is_picture_hash(std::string_view value_name) {
  return value_name.starts_with("screen.") && value_name.ends_with(".hash");
}

Thumbnail::Thumbnail(const Picture& picture)
    : full_size_(picture.size), size_(thumbnail_size(picture.size)) {
  const auto corner = [&](int x, int y) {
    return PixelSize{square_start(x, size_.width, full_size_.width),
                     square_start(y, size_.height, full_size_.height)};
  };
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      const auto colour = mean_colour(picture, corner(x, y), corner(x + 1, y + 1));
      rgb_.insert(rgb_.end(), colour.begin(), colour.end());
    }
  }
}

std::optional<Thumbnail> Thumbnail::parse(const Json& json) {
  const std::optional<PixelSize> full_size = parse_pixel_size(json.at("of"));
  const std::string* digits = json.at("rgb").text();
  if (!full_size || digits == nullptr) return std::nullopt;
  Thumbnail thumbnail;
  thumbnail.full_size_ = *full_size;
  thumbnail.size_ = thumbnail_size(*full_size);
  thumbnail.rgb_.resize(kThumbnailChannels * thumbnail.size_.width * thumbnail.size_.height);
  if (parse_pixel_size(json.at("size")) != thumbnail.size_ ||
      digits->size() != 2 * thumbnail.rgb_.size()) {
    return std::nullopt;
  }
  const char* pair = digits->data();
  for (std::uint8_t& level : thumbnail.rgb_) {
    if (std::from_chars(pair, pair + 2, level, 16).ptr != pair + 2) return std::nullopt;
    pair += 2;
  }
  return thumbnail;
}

Json Thumbnail::json() const {
  return {{"of", Json::array({full_size_.width, full_size_.height})},
          {"size", Json::array({size_.width, size_.height})},
          {"rgb", fmt::format("{:02x}", fmt::join(rgb_, ""))}};
}

std::optional<std::string> Thumbnail::difference(const Thumbnail& expected) const {
  if (full_size_ != expected.full_size_) {
    return fmt::format("is of a picture of {}x{}, not {}x{}", full_size_.width, full_size_.height,
                       expected.full_size_.width, expected.full_size_.height);
  }
  double total = 0;
  int worst = 0;
  int worst_square = 0;
  for (std::size_t index = 0; index < rgb_.size(); ++index) {
    const int levels = std::abs(rgb_[index] - expected.rgb_[index]);
    total += levels;
    if (levels <= worst) continue;
    worst = levels;
    worst_square = static_cast<int>(index / kThumbnailChannels);
  }
  if (worst > kSquareTolerance) {
    return fmt::format("is off by {} of 255 near pixel {},{}, where {} is allowed", worst,
                       square_start(worst_square % size_.width, size_.width, full_size_.width),
                       square_start(worst_square / size_.width, size_.height, full_size_.height),
                       kSquareTolerance);
  }
  const double mean = total / static_cast<double>(rgb_.size());
  if (mean <= kMeanTolerance) return std::nullopt;
  return fmt::format("is off by {:.1f} of 255 on average, where {} is allowed", mean,
                     kMeanTolerance);
}

}  // namespace retap::inline trace
