#include "sdl/screen.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>

#include "run/run_failure.hpp"

namespace retap {
namespace {

constexpr std::size_t kPicturesKept = 3;

}  // namespace

Screen::Screen(const Settings& settings, const GameOptions& options)
    : settings_(read_screen_settings(settings)),
      wanted_(options.pictures),
      artifacts_(options.artifacts),
      file_(or_cannot(memfd_create("retap-picture", MFD_CLOEXEC), "make room for pictures")) {}

std::string Screen::picture_path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
}

std::vector<std::string> Screen::value_names() const {
  std::vector<std::string> names;
  names.reserve(settings_.areas.size());
  for (const auto& area : settings_.areas) names.push_back(area.first);
  return names;
}

const Screen::Shown& Screen::receive(PixelSize size, std::int64_t frame) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > kMaxPictureSide) {
    throw RunFailure(fmt::format("the game presented a picture of {} by {} pixels", size.width,
                                 size.height));
  }
  Shown shown;
  if (recent_.size() == kPicturesKept) {
    shown = std::move(recent_.front());  // for its memory
    recent_.pop_front();
  }
  shown.frame = frame;
  shown.picture.size = size;
  std::vector<std::uint32_t>& pixels = shown.picture.pixels;
  pixels.resize(static_cast<std::size_t>(size.width) * size.height);
  const std::size_t bytes = pixels.size() * sizeof pixels[0];
  if (pread(file_.get(), pixels.data(), bytes, 0) != static_cast<ssize_t>(bytes)) {
    throw RunFailure("the game presented a picture that it did not hand over");
  }
  return recent_.emplace_back(std::move(shown));
}

void Screen::show(PixelSize size, const Frame& frame, Session& session) {
  const Shown& shown = receive(size, frame.index);
  for (const auto& [name, area] : settings_.areas) {
    session.value(name, hash_picture(shown.picture, area));
  }
  if (wanted_ && frame.time >= wanted_->from && frame.time <= wanted_->to) {
    save(shown, wanted_->folder);
  }
}

std::optional<std::string> Screen::save_last_pictures() const {
  if (artifacts_.empty() || recent_.empty()) return std::nullopt;
  for (const Shown& shown : recent_) save(shown, pictures_folder(artifacts_));
  return pictures_folder(artifacts_);
}

void Screen::save(const Shown& shown, const std::string& folder) {
  std::error_code shown_when_writing;
  std::filesystem::create_directories(folder, shown_when_writing);
  save_png(shown.picture, fmt::format("{}/frame-{:06}.png", folder, shown.frame));
}

std::string pictures_folder(const std::string& artifacts) { return artifacts + "/pictures"; }

}  // namespace retap
