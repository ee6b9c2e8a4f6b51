#pragma once

#include <filesystem>
#include <optional>

#include "script/script.hpp"

namespace retap {

/// Leads the paths of a game and its bindings from the user's checkout into another tree.
class Relocation {
 public:
  Relocation(std::filesystem::path checkout, std::filesystem::path tree)
      : checkout_(std::move(checkout)), tree_(std::move(tree)) {}

  /// Empty for a path outside the checkout.
  [[nodiscard]] std::optional<std::filesystem::path> moved(const std::filesystem::path& path) const;

  /// Takes, maps and snapshots stay where they are.
  [[nodiscard]] ScriptTest moved(ScriptTest test) const;

 private:
  [[nodiscard]] std::string moved_word(const std::string& word,
                                       const std::filesystem::path& directory) const;

  std::filesystem::path checkout_;
  std::filesystem::path tree_;
};

/// A game's library, or its program unless that is found on the PATH.
std::optional<std::filesystem::path> file_of(const GameSpec& game);

}  // namespace retap
