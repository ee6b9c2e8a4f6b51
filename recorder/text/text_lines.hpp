#pragma once

#include <optional>
#include <string>

#include "base/input_file.hpp"
#include "text/declarations.hpp"

namespace retap {

/// An `at` line of text: a step of input, or one record as it is.
struct TextLine {
  Record record;  ///< for a step, only `time` and `late`
  std::string text{};
  std::optional<InputStep> step{};
  std::int64_t number = 0;
};

/// Reads a text file's `at` lines in file order, and its declarations on the way. Throws `Error`.
class TextLines {
 public:
  explicit TextLines(const std::string& path) : lines_(path) {}

  std::optional<TextLine> next();

  Declarations& declarations() { return declarations_; }
  [[nodiscard]] bool has_content() const { return has_content_; }

 private:
  std::optional<TextLine> parse(std::span<const Word> line);
  Micros read_time(WordCursor& words);
  void read_record(WordCursor& words, TextLine& line);

  LineReader lines_;
  Declarations declarations_;
  Micros time_{};
  bool has_content_ = false;
};

}  // namespace retap
