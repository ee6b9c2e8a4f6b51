#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace retap {

struct PixelSize {
  int width = 0;
  int height = 0;
};

/// From the top left corner.
struct PixelRectangle {
  int x = 0;
  int y = 0;
  PixelSize size;
};

struct Picture {
  PixelSize size;
  std::span<const std::uint32_t> pixels;  ///< opaque ARGB, in rows from the top
};

/// Sixteen hexadecimal digits, of the part of `area` that lies within the picture.
std::string hash_picture(const Picture& picture, PixelRectangle area);

/// Throws `Error`.
void save_png(const Picture& picture, const std::string& path);

}  // namespace retap
