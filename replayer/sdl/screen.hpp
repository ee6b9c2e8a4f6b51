#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/process/descriptor.hpp"
#include "games/kinds.hpp"
#include "sdl/picture.hpp"
#include "sdl/screen_settings.hpp"

namespace retap {

/// Receives an SDL game's pictures, reports their hashes, and saves those that are wanted.
class Screen {
 public:
  /// Throws `Error` for a bad setting.
  Screen(const Settings& settings, const GameOptions& options);

  /// Where the game leaves each picture.
  [[nodiscard]] std::string picture_path() const { return file_.path(); }
  [[nodiscard]] PixelSize display() const { return settings_.display; }
  [[nodiscard]] std::vector<std::string> value_names() const;
  [[nodiscard]] bool has_picture() const { return largest_.width > 0; }

  /// The game has left a picture of this size.
  void show(PixelSize size, const Frame& frame, Session& session);

  /// Throws `Error` for a named rectangle that lay outside every picture, so that its hash says
  /// nothing.
  void refuse_empty_areas() const;

  /// Saves the pictures up to here, if the run has come to a failure since the last one.
  void save_if_failed();

  /// Returns their folder among the artifacts, if there is one and there are pictures.
  std::optional<std::string> save_last_pictures();

 private:
  struct Kept {
    std::int64_t frame = 0;
    PixelSize size;
    std::vector<std::uint32_t> pixels;
  };

  void keep(const Picture& picture, std::int64_t frame);

  ScreenSettings settings_;
  std::string all_folder_;
  std::string failure_folder_;
  std::function<std::size_t()> count_failures_;
  /// In which the game leaves each picture.
  SharedMemory file_{preload::kPictureFileSize, "make room for pictures"};
  PixelSize largest_;
  std::deque<Kept> recent_;  ///< only if there is a `failure_folder_`
  std::size_t failures_ = 0;
  int still_to_save_ = 0;  ///< after a failure
};

}  // namespace retap
