#include "bisect/relocation.hpp"

namespace retap {
namespace {

namespace fs = std::filesystem;

fs::path directory_of(const GameSpec& game) {
  return fs::weakly_canonical(fs::current_path() / game.directory);
}

}  // namespace

std::optional<fs::path> Relocation::moved(const fs::path& path) const {
  // Links count only on the way to the checkout. Those within it are the commit's affair.
  const fs::path whole = fs::absolute(path).lexically_normal();
  fs::path head;
  for (const fs::path& part : whole) {
    head /= part;
    std::error_code unreadable;
    const fs::path within = fs::weakly_canonical(head, unreadable).lexically_relative(checkout_);
    if (!within.empty() && *within.begin() != "..") {
      return (tree_ / within / whole.lexically_relative(head)).lexically_normal();
    }
  }
  return std::nullopt;
}

std::string Relocation::moved_word(const std::string& word, const fs::path& directory) const {
  if (word.starts_with('/')) return moved(word).value_or(word);
  if (const std::size_t start = word.find(checkout_.string() + '/'); start != std::string::npos) {
    return std::string(word).replace(start, checkout_.string().size(), tree_);
  }
  if (word.starts_with('-') || word.find('/') == std::string::npos) return word;
  // A relative path holds unless it crosses the checkout's edge.
  const fs::path path = directory / word;
  std::error_code unreadable;
  if (moved(directory)) return !moved(path) && fs::exists(path, unreadable) ? path.string() : word;
  return moved(path).value_or(word);
}

ScriptTest Relocation::moved(ScriptTest test) const {
  std::string& bindings = test.settings.bindings;
  if (!bindings.empty()) bindings = moved(bindings).value_or(bindings);
  GameSpec& game = test.settings.game;
  if (game.kind == GameKind::none || game.kind == GameKind::registered) return test;
  const fs::path directory = directory_of(game);
  for (std::string& word : game.words) word = moved_word(word, directory);
  game.directory = moved(directory).value_or(directory);
  return test;
}

std::optional<fs::path> file_of(const GameSpec& game) {
  if (game.kind == GameKind::none || game.kind == GameKind::registered) return std::nullopt;
  const std::string& word = game.words.front();
  if (game.kind != GameKind::lib && word.find('/') == std::string::npos) return std::nullopt;
  return (directory_of(game) / word).lexically_normal();
}

}  // namespace retap
