#include "script/parse_setting.hpp"

#include <limits>

#include "games/kinds.hpp"
#include "script/phrases.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

/// One or more.
std::vector<std::string> read_all_words(WordCursor& words, std::string_view what) {
  std::vector<std::string> texts{words.word(what)};
  while (!words.done()) texts.push_back(words.word(what));
  return texts;
}

GameSpec read_game(WordCursor& words, const std::string& folder) {
  for (const GameKind* kind : game_kinds()) {
    if (!words.accept(kind->keyword)) continue;
    if (kind->named_by == GameNaming::file) return {kind, {words.word("a shared library")}, folder};
    return {kind, read_all_words(words, "a command"), folder};
  }
  return {&kClassGame, {words.word("a game's name, " + list_game_keywords("or"))}};
}

int read_phases(WordCursor& words) {
  if (!words.done() && parse_integer(words.rest().front().text) > kMaxRunsInTest) {
    throw Error("so many phases are past the limit of 100,000 runs a test");
  }
  return static_cast<int>(words.integer("a number of phases", 1, kMaxRunsInTest));
}

bool read_game_setting(WordCursor& words, const SourceLine& line, const std::string& folder,
                       TestSettings& settings) {
  if (words.accept("game")) {
    settings.game = read_game(words, folder);
    settings.sources.game = line;
  } else if (words.accept("bindings")) {
    settings.bindings = read_path(words, folder, "a bindings file");
    settings.sources.bindings = line;
  } else if (words.accept("set")) {
    const std::string& key = words.word("a setting's name");
    settings.game_settings[key] = words.word("the setting's value");
    settings.sources.game_settings.push_back(line.place);
  } else if (words.accept("seed")) {
    settings.seed = words.integer("a seed", 0, std::numeric_limits<std::int64_t>::max());
  } else if (words.accept("declare")) {
    for (std::string& name : read_all_words(words, "the name of an event or a value")) {
      settings.declared.push_back(std::move(name));
    }
  } else {
    return false;
  }
  return true;
}

bool read_run_setting(WordCursor& words, const SourceLine& line, const std::string& folder,
                      TestSettings& settings) {
  if (words.accept("rates")) {
    settings.rates = read_rates(words);
    settings.sources.sweep = line;
  } else if (words.accept("phases")) {
    settings.phases = read_phases(words);
    settings.sources.sweep = line;
  } else if (words.accept("sampler")) {
    settings.sampler = parse_sampler(words.word("timed, latched or polled"));
  } else if (words.accept("run")) {
    settings.length = words.time();
    settings.sources.length = line;
  } else if (words.accept("restore")) {
    std::string take = read_path(words, folder, "a take");
    read_keyword(words, "at");
    settings.restore = Restore{std::move(take), words.time()};
    settings.sources.restore = line;
  } else if (words.accept("allow")) {
    read_keyword(words, "gaps");
    settings.allow_gaps = true;
  } else if (words.accept("xfail")) {
    settings.xfail = words.word("a reason, in quotes,");
    settings.sources.xfail = line;
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool read_setting(WordCursor& words, const SourceLine& line, const std::string& folder,
                  TestSettings& settings) {
  if (!read_game_setting(words, line, folder, settings) &&
      !read_run_setting(words, line, folder, settings)) {
    return false;
  }
  words.finish();
  return true;
}

}  // namespace retap
