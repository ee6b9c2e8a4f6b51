#include "script/parse_script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/input_file.hpp"
#include "logs/scanner.hpp"
#include "script/parse_expectation.hpp"
#include "script/parse_setting.hpp"
#include "script/parse_timed_line.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

constexpr std::uint64_t kMaxScriptBytes = std::uint64_t{64} << 20;
/// What an include counts for at least, so that small files that include each other twice end too.
constexpr std::uint64_t kLeastIncludedBytes = 4096;
constexpr std::size_t kMaxIncludeDepth = 32;

// A script is held in memory, and these keep any script under 512 MiB.
constexpr std::int64_t kMaxTimedLines = 500'000;
constexpr std::int64_t kMaxOtherLines = 100'000;

constexpr std::array<std::string_view, 5> kTestBodyWords{"at", "wait", "expect", "require", "on"};

[[noreturn]] void refuse_unknown_line(const std::string& word) {
  const std::vector<std::string> known{"game",    "bindings", "set",     "rates", "phases",
                                       "sampler", "include",  "declare", "test",  "run",
                                       "wait",    "restore",  "allow",   "xfail", "require",
                                       "expect",  "on",       "at",      "seed"};
  throw Error(fmt::format("no line starts with {}{}", quote(word.substr(0, 60)),
                          did_you_mean(word, known)));
}

class ScriptReader {
 public:
  explicit ScriptReader(const std::string& path) : script_{path} {}

  void read_file(const std::string& path) {
    count_bytes(std::max(InputFile(path).size(), files_.empty() ? 0 : kLeastIncludedBytes), path);
    LineReader lines(path);
    enter(path);
    while (const std::optional<std::string_view> line = lines.next()) add(*line, lines.place());
    files_.pop_back();
  }

  void read_text(std::string_view text, Place place) {
    count_bytes(text.size(), place.file);
    enter(place.file);
    for (; !text.empty(); ++place.line) {
      const std::string_view line = text.substr(0, text.find('\n'));
      add(line, place);
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
  }

  Script finish() { return std::move(script_); }

 private:
  struct OpenFile {
    std::string path;
    std::string folder;
  };

  void count_bytes(std::uint64_t bytes, const std::string& path) {
    bytes_ += bytes;
    if (bytes_ > kMaxScriptBytes) {
      throw Error({path}, "past the limit of 64 MiB a script, with all that it includes");
    }
  }

  void enter(const std::string& path) {
    files_.push_back({path, std::filesystem::path(path).parent_path().string()});
  }

  void add(std::string_view text, const Place& place) {
    blame(place, [&] {
      const std::vector<Word> words = split_words(text);
      if (!words.empty()) read_line(WordCursor(words), {place, std::string(trim_blanks(text))});
    });
  }

  TestSettings& settings() {
    return script_.tests.empty() ? shared_ : script_.tests.back().settings;
  }

  void read_line(WordCursor words, SourceLine line) {
    const std::string first = lower_case(words.rest().front().text);
    if (first == "at" && ++timed_lines_ > kMaxTimedLines) {
      throw Error(
          "past the limit of 500,000 \"at\" lines a script; move them to a file of their own, "
          "and \"play\" it");
    }
    if (first != "at" && ++other_lines_ > kMaxOtherLines) {
      throw Error("past the limit of 100,000 lines a script, beside its \"at\" lines; split it");
    }
    const bool in_body = std::ranges::count(kTestBodyWords, first) != 0;
    if ((in_body || first == "test") && files_.size() > 1) {
      throw Error(
          fmt::format("an included file holds only settings, and {} is none", quote(first)));
    }
    if (in_body) {
      read_body_line(words, std::move(line));
    } else if (words.accept("test")) {
      begin_test(words, std::move(line));
    } else if (words.accept("include")) {
      include(words);
    } else if (!read_setting(words, line, files_.back().folder, settings())) {
      refuse_unknown_line(words.rest().front().text);
    }
  }

  void include(WordCursor& words) {
    const std::string path = read_path(words, files_.back().folder, "a file of settings");
    words.finish();
    for (const OpenFile& open : files_) {
      std::error_code missing;
      if (std::filesystem::equivalent(open.path, path, missing)) {
        throw Error(fmt::format("the includes form a cycle: {} is already being read", open.path));
      }
    }
    if (files_.size() > kMaxIncludeDepth) {
      throw Error(fmt::format("past the limit of {} includes within each other", kMaxIncludeDepth));
    }
    script_.includes.push_back(path);
    read_file(path);
  }

  void begin_test(WordCursor& words, SourceLine line) {
    const std::string& name = words.word("the test's name, in quotes,");
    if (!words.done()) throw Error("a test's name is one word, or is all in quotes");
    if (name.empty()) throw Error("a test needs a name");
    const auto [earlier, is_new] = test_lines_.emplace(name, line.place.line);
    if (!is_new) {
      throw Error(fmt::format("the test at line {} has the same name", earlier->second));
    }
    script_.tests.push_back({.name = name, .settings = shared_, .source = std::move(line)});
    above_ = {};
  }

  void read_body_line(WordCursor& words, SourceLine line) {
    if (script_.tests.empty()) {
      throw Error("this line belongs in a test; put a line such as test \"jumps\" above it");
    }
    ScriptTest& test = script_.tests.back();
    if (test.lines.empty()) above_.last = first_moment(test.settings);
    if (words.accept("at")) {
      test.lines.push_back(read_at_line(words, above_, files_.back().folder));
    } else if (words.accept("wait")) {
      test.lines.push_back(read_wait_line(words, above_));
      above_.waits.insert(std::get<WaitStep>(test.lines.back().step).name);
    } else {
      test.expectations.push_back(read_expectation(words, above_.waits));
      test.expectations.back().source = std::move(line);
      return;
    }
    test.lines.back().source = std::move(line);
    above_.last = moment_after(test.lines.back());
  }

  Script script_;
  TestSettings shared_;
  LinesAbove above_;
  std::vector<OpenFile> files_;  ///< the script, then the includes that are being read
  std::map<std::string, std::int64_t> test_lines_;
  std::uint64_t bytes_ = 0;
  std::int64_t timed_lines_ = 0;
  std::int64_t other_lines_ = 0;
};

}  // namespace

Script load_script(const std::string& path) {
  ScriptReader reader(path);
  reader.read_file(path);
  return reader.finish();
}

Script parse_script(std::string_view text, const Place& start) {
  ScriptReader reader(start.file);
  reader.read_text(text, {start.file, std::max<std::int64_t>(start.line, 1)});
  return reader.finish();
}

}  // namespace retap
