// The one display that the game sees, and the way of its pictures to retap: each is written into
// a file that both processes map, and then announced by a message.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "runtime/environment.hpp"
#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

constexpr auto kCommonSizes = std::to_array<Point>(
    {{1920, 1080}, {1280, 1024}, {1280, 720}, {1024, 768}, {800, 600}, {640, 480}});

std::uint32_t* picture_memory = nullptr;
std::atomic<double> refresh_hertz = 0;

/// Where this thread's picture goes, if not to retap.
thread_local std::optional<HeldPicture>* holder = nullptr;

}  // namespace

Point display_size() { return link::setup().display; }

double refresh_rate() { return refresh_hertz; }

void set_refresh_rate(double hertz) { refresh_hertz = hertz; }

bool renders_with_opengl() { return link::setup().opengl_renderer; }

std::vector<Point> display_modes() {
  const Point display = display_size();
  std::vector<Point> sizes{display};
  for (const Point size : kCommonSizes) {
    if (size.x <= display.x && size.y <= display.y && size != display) sizes.push_back(size);
  }
  return sizes;
}

void open_picture_file(const char* path) {
  if (path == nullptr) return;
  if (picture_memory != nullptr) munmap(std::exchange(picture_memory, nullptr), kPictureFileSize);
  const int file = open(path, O_RDWR | O_CLOEXEC);
  void* memory = mmap(nullptr, kPictureFileSize, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory != MAP_FAILED) picture_memory = static_cast<std::uint32_t*>(memory);
}

std::string software_renderer_name(int major, int minor, int patch) {
  return "SDL " + std::to_string(major) + "." + std::to_string(minor) + "." +
         std::to_string(patch) + " in software";
}

void send_picture(Point size, const std::string& renderer,
                  const std::function<void(std::uint32_t* pixels)>& copy) {
  if (picture_memory == nullptr) {
    refuse("it cannot share its pictures with retap. Run both as one user, with /proc mounted");
  }
  if (size.x > kMaxPictureSide || size.y > kMaxPictureSide) {
    refuse("its window is past the limit of " + std::to_string(kMaxPictureSide) + " pixels a side");
  }
  if (holder != nullptr) {
    *holder = {size, renderer, std::vector<std::uint32_t>(std::size_t{1} * size.x * size.y)};
    return copy((*holder)->pixels.data());
  }
  copy(picture_memory);
  link::picture(size, renderer);
}

std::optional<HeldPicture> hold_picture(const std::function<void()>& send) {
  std::optional<HeldPicture> picture;
  holder = &picture;
  send();
  holder = nullptr;
  return picture;
}

void send_held_picture(const HeldPicture& picture) {
  send_picture(picture.size, picture.renderer,
               [&](std::uint32_t* pixels) { std::ranges::copy(picture.pixels, pixels); });
}

}  // namespace retap::preload::runtime
