#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/input_file.hpp"
#include "model/sample_codec.hpp"
#include "model/take_header.hpp"
#include "text/input_step.hpp"
#include "text/word_cursor.hpp"

namespace retap::inline take {

/// Builds a header from the lines of text that carry no time, and from the devices that the others
/// name. Throws `Error`, with no place.
class Declarations {
 public:
  /// False if the line is no declaration.
  bool read(WordCursor& words);

  /// Declares the device that a step uses, if need be.
  void note(Micros time, const InputStep& step);

  /// Indexes into the header. A device is declared by being named.
  std::uint32_t device(DeviceId id);
  std::uint32_t channel(WordCursor& words) const;

  /// Once all lines are read.
  TakeHeader finish();

  [[nodiscard]] Micros end_time() const { return end_time_; }
  [[nodiscard]] const ControlChannels& controls() const { return controls_; }

 private:
  struct Presence {
    bool has_line = false;
    bool stated = false;
    Micros first_step = kNever;
  };

  void read_device(WordCursor& words);
  void read_channel(WordCursor& words);
  void read_play(WordCursor& words);

  TakeHeader header_{.source = "text"};
  std::vector<Presence> presence_;
  std::map<std::int64_t, std::uint32_t> channel_numbers_;
  ControlChannels controls_;
  Micros end_time_{};
};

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

}  // namespace retap::inline take
