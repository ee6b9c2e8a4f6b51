#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "games/descriptor.hpp"
#include "games/game_spec.hpp"
#include "sdl/screen_settings.hpp"

namespace retap {

/// Receives an SDL game's pictures, reports their hashes, and saves those that are wanted.
class Screen {
 public:
  /// Throws `Error` for a bad setting.
  Screen(const Settings& settings, const GameOptions& options);

  /// Where the game leaves each picture.
  [[nodiscard]] std::string picture_path() const;
  [[nodiscard]] PixelSize display() const { return settings_.display; }
  [[nodiscard]] std::vector<std::string> value_names() const;
  [[nodiscard]] bool has_picture() const { return !recent_.empty(); }

  /// The game has left a picture of this size.
  void show(PixelSize size, const Frame& frame, Session& session);

  /// Returns their folder among the artifacts, if there is one and there are pictures.
  [[nodiscard]] std::optional<std::string> save_last_pictures() const;

 private:
  struct Shown {
    std::int64_t frame = 0;
    Picture picture;
  };

  const Shown& receive(PixelSize size, std::int64_t frame);
  static void save(const Shown& shown, const std::string& folder);

  ScreenSettings settings_;
  std::optional<PictureRange> wanted_;
  std::string artifacts_;
  Descriptor file_;
  std::deque<Shown> recent_;
};

/// Where a run's artifacts keep its pictures.
std::string pictures_folder(const std::string& artifacts);

}  // namespace retap
