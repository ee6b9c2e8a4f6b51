#include "games/game_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/quoting.hpp"
#include "games/library_game.hpp"
#include "games/process_game.hpp"
#include "retap/error.hpp"
#include "sdl/preload_library.hpp"
#include "sdl/sdl_game.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

/// Stands in where there is no game, so that the trace ends at the actions.
class AbsentGame final : public Game {
 public:
  void frame(Session& /*session*/, const Frame& /*frame*/) override {}
};

class RunHooks final : public ProcessHooks {
 public:
  [[nodiscard]] std::map<std::string, std::string> environment() const override {
    return preloading(home_library());
  }
};

std::unique_ptr<Game> make_registered(const std::string& name, const GameSetup& setup,
                                      const Games* games) {
  std::vector<std::string> known;
  if (games != nullptr) {
    if (const auto found = games->find(name); found != games->end()) return found->second(setup);
    for (const auto& game : *games) known.push_back(game.first);
  }
  if (name.find('/') != std::string::npos) {
    throw Error(fmt::format("unknown game {}; a file needs its kind before it: lib, run or sdl",
                            quote(name)));
  }
  throw Error(fmt::format("unknown game {}{}", quote(name), did_you_mean(name, known)));
}

std::vector<std::string> command_words(std::string_view command) {
  std::vector<std::string> words;
  for (Word& word : split_words(command)) words.push_back(std::move(word.text));
  return words;
}

std::string command_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), quote_if_needed);
  return fmt::format("{}", fmt::join(quoted, " "));
}

}  // namespace

GameSpec parse_game_flag(std::string_view text) {
  if (text.empty()) throw Error("--game needs NAME, lib:PATH, run:COMMAND or sdl:COMMAND");
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {GameKind::registered, {std::string(text)}};

  const std::string_view kind = text.substr(0, colon);
  const std::string_view rest = text.substr(colon + 1);
  if (kind == "lib") {
    if (rest.empty()) throw Error("--game lib: needs the path of a shared library");
    return {GameKind::lib, {std::string(rest)}};
  }
  if (kind != "run" && kind != "sdl") {
    throw Error(
        fmt::format("unknown kind of game {}; the kinds are lib, run and sdl", quote(kind)));
  }
  std::vector<std::string> words = command_words(rest);
  if (words.empty()) throw Error(fmt::format("--game {}: needs a command", kind));
  return {kind == "run" ? GameKind::run : GameKind::sdl, std::move(words)};
}

std::string format_game_flag(const GameSpec& spec) {
  switch (spec.kind) {
    case GameKind::none:
      break;
    case GameKind::registered:
      return spec.words.at(0);
    case GameKind::lib:
      return "lib:" + spec.words.at(0);
    case GameKind::run:
      return "run:" + command_line(spec.words);
    case GameKind::sdl:
      return "sdl:" + command_line(spec.words);
  }
  return {};
}

std::string game_name(const GameSpec& spec) {
  if (spec.kind == GameKind::none) return {};
  const std::filesystem::path first = spec.words.at(0);
  return spec.kind == GameKind::registered ? first : first.filename();
}

std::unique_ptr<Game> make_game(const GameSpec& spec, const GameSetup& setup,
                                const GameOptions& options) {
  switch (spec.kind) {
    case GameKind::none:
      return std::make_unique<AbsentGame>();
    case GameKind::registered:
      return make_registered(spec.words.at(0), setup, options.registered);
    case GameKind::lib:
      return load_library_game(spec, setup);
    case GameKind::run:
      return start_process_game(spec, setup, options, std::make_unique<RunHooks>());
    case GameKind::sdl:
      break;
  }
  return start_sdl_game(spec, setup, options);
}

}  // namespace retap
