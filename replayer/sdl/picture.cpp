#include "sdl/picture.hpp"

#include <fmt/core.h>
#include <png.h>
#include <xxhash.h>

#include <algorithm>
#include <memory>

#include "base/output_file.hpp"
#include "retap/error.hpp"

namespace retap {

std::string hash_picture(const Picture& picture, PixelRectangle area) {
  const int width = std::min(area.size.width, picture.size.width - area.x);
  const int bottom = std::min(area.y + area.size.height, picture.size.height);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset_withSeed(state.get(), std::max(width, 0));
  for (std::ptrdiff_t row = area.y; row < bottom && width > 0; ++row) {
    XXH3_64bits_update(state.get(), &picture.pixels[row * picture.size.width + area.x],
                       width * sizeof(std::uint32_t));
  }
  return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

void save_png(const Picture& picture, const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.size.width),
                  .height = static_cast<png_uint_32>(picture.size.height),
                  .format = PNG_FORMAT_BGRA,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                nullptr) == 0) {
    throw Error({path}, fmt::format("cannot make this picture: {}", image.message));
  }
  write_report(path, std::string_view(bytes).substr(0, size));
}

}  // namespace retap
