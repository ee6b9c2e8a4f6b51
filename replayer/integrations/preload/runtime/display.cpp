// The one display that the game sees, and the way of its pictures to retap: each is written into
// a file that both processes map, and then announced by a message.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "runtime/environment.hpp"
#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

constexpr auto kCommonSizes = std::to_array<Point>(
    {{1920, 1080}, {1280, 1024}, {1280, 720}, {1024, 768}, {800, 600}, {640, 480}});

/// The few constants of OpenGL's that are needed, so that its headers are not.
enum GlConstant : unsigned {
  kGlPackRowLength = 0x0d02,
  kGlPackAlignment = 0x0d05,
  kGlUnsignedByte = 0x1401,
  kGlRgba = 0x1908,
  kGlPixelPackBuffer = 0x88eb,
  kGlPixelPackBufferBinding = 0x88ed,
  kGlReadFramebuffer = 0x8ca8,
  kGlReadFramebufferBinding = 0x8caa,
};

struct BackBuffer {
  std::vector<std::uint32_t> pixels;  ///< rows of RGBA bytes, from the bottom
};

std::uint32_t* picture_memory = nullptr;

/// Leaves OpenGL's state as the game had it.
void read_back_buffer(Point size, void* pixels, void* (*find_function)(const char*)) {
  const auto gl = [&](const char* name, auto... arguments) {
    reinterpret_cast<void (*)(decltype(arguments)...)>(find_function(name))(arguments...);
  };
  const auto get = [&](GlConstant name) {
    int value = 0;
    gl("glGetIntegerv", name, &value);
    return value;
  };
  const auto set = [&](int framebuffer, int pack_buffer, int alignment, int row_length) {
    gl("glBindFramebuffer", kGlReadFramebuffer, framebuffer);
    gl("glBindBuffer", kGlPixelPackBuffer, pack_buffer);
    gl("glPixelStorei", kGlPackAlignment, alignment);
    gl("glPixelStorei", kGlPackRowLength, row_length);
  };
  const std::array before{get(kGlReadFramebufferBinding), get(kGlPixelPackBufferBinding),
                          get(kGlPackAlignment), get(kGlPackRowLength)};
  set(0, 0, 4, 0);
  gl("glReadPixels", 0, 0, size.x, size.y, kGlRgba, kGlUnsignedByte, pixels);
  set(before[0], before[1], before[2], before[3]);
}

}  // namespace

Point display_size() { return link::setup().display; }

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

void send_picture(Point size, const std::function<void(std::uint32_t* pixels)>& copy) {
  if (picture_memory == nullptr) {
    refuse("it cannot share its pictures with retap. Run both as one user, with /proc mounted");
  }
  if (size.x > kMaxPictureSide || size.y > kMaxPictureSide) {
    refuse("its window is past the limit of " + std::to_string(kMaxPictureSide) + " pixels a side");
  }
  copy(picture_memory);
  link::picture(size);
}

void send_opengl_picture(Point size, void* (*find_function)(const char* name)) {
  const PlatformCall platform;
  send_picture(size, [&](std::uint32_t* to) {
    const std::size_t width = size.x;
    std::vector<std::uint32_t>& pixels = singleton<BackBuffer>().pixels;
    pixels.resize(width * size.y);
    read_back_buffer(size, pixels.data(), find_function);
    for (int row = size.y - 1; row >= 0; --row) {
      for (const std::uint32_t abgr : std::span(pixels).subspan(row * width, width)) {
        *to++ = 0xff000000 | __builtin_bswap32(abgr) >> 8;
      }
    }
  });
}

}  // namespace retap::preload::runtime
