#include "sdl/screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "run/run.hpp"

namespace retap {
namespace {

constexpr std::size_t kPicturesUpToFailure = 3;
constexpr int kPicturesAfterFailure = 2;

void save_frame(const Picture& picture, std::int64_t frame, const std::string& folder) {
  std::error_code shown_when_writing;
  std::filesystem::create_directories(folder, shown_when_writing);
  save_png(picture, fmt::format("{}/frame-{:06}.png", folder, frame));
}

}  // namespace

Screen::Screen(const Settings& settings, const GameOptions& options)
    : settings_(read_screen_settings(settings)),
      all_folder_(options.pictures),
      failure_folder_(options.artifacts.empty() ? "" : options.artifacts + "/pictures"),
      count_failures_(options.count_failures) {}

std::vector<std::string> Screen::value_names() const {
  std::vector<std::string> names;
  names.reserve(settings_.areas.size());
  for (const auto& area : settings_.areas) names.push_back(area.first);
  return names;
}

void Screen::show(PixelSize size, const Frame& frame, Session& session) {
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > kMaxPictureSide) {
    throw RunFailure(
        fmt::format("the game presented a picture of {} by {} pixels", size.width, size.height));
  }
  const Picture picture{size,
                        {static_cast<const std::uint32_t*>(file_.data()),
                         static_cast<std::size_t>(size.width) * size.height}};
  largest_ = {std::max(largest_.width, size.width), std::max(largest_.height, size.height)};
  for (const auto& [name, area] : settings_.areas) session.value(name, hash_picture(picture, area));
  if (!all_folder_.empty()) save_frame(picture, frame.index, all_folder_);
  if (failure_folder_.empty()) return;
  save_if_failed();
  keep(picture, frame.index);
  if (still_to_save_ > 0) {
    --still_to_save_;
    save_frame(picture, frame.index, failure_folder_);
  }
}

void Screen::refuse_empty_areas() const {
  for (const auto& [name, area] : settings_.areas) {
    if (area.x < largest_.width && area.y < largest_.height) continue;
    throw Error(fmt::format("the rectangle {} starts at {},{}, outside the game's picture of {}x{}",
                            quote(name.substr(0, name.rfind('.'))), area.x, area.y, largest_.width,
                            largest_.height));
  }
}

void Screen::keep(const Picture& picture, std::int64_t frame) {
  Kept kept;
  if (recent_.size() == kPicturesUpToFailure) {
    kept = std::move(recent_.front());  // for its memory
    recent_.pop_front();
  }
  kept.frame = frame;
  kept.size = picture.size;
  kept.pixels.assign(picture.pixels.begin(), picture.pixels.end());
  recent_.push_back(std::move(kept));
}

void Screen::save_if_failed() {
  if (!count_failures_ || count_failures_() == failures_) return;
  failures_ = count_failures_();
  save_last_pictures();
  still_to_save_ = kPicturesAfterFailure;
}

std::optional<std::string> Screen::save_last_pictures() {
  if (recent_.empty()) return std::nullopt;
  for (const Kept& kept : recent_)
    save_frame({kept.size, kept.pixels}, kept.frame, failure_folder_);
  return failure_folder_;
}

}  // namespace retap
