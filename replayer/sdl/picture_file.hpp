#pragma once

#include <string>

#include "games/descriptor.hpp"
#include "sdl/picture.hpp"

namespace retap {

/// The memory that retap shares with an SDL game, in which the game leaves each picture.
class PictureFile {
 public:
  /// Throws `Error`.
  PictureFile();
  PictureFile(const PictureFile&) = delete;
  PictureFile& operator=(const PictureFile&) = delete;
  ~PictureFile();

  /// For the game to open.
  [[nodiscard]] std::string path() const;

  /// Valid until the game is next answered. Throws `RunFailure` for a size that cannot be.
  [[nodiscard]] Picture picture(PixelSize size) const;

 private:
  Descriptor file_;
  void* memory_ = nullptr;
};

}  // namespace retap
