#include "text/text_lines.hpp"

#include <algorithm>

#include "model/record.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

constexpr std::array kKindsWithText{RecordKind::output, RecordKind::command, RecordKind::sync,
                                    RecordKind::bookmark};

[[noreturn]] void refuse_verb(const std::string& word) {
  const std::vector<std::string> of_scripts{"play",  "push",    "pop",    "tag",
                                            "untag", "disable", "enable", "rebind"};
  if (std::ranges::count(of_scripts, lower_case(word)) > 0) {
    throw Error(quote(word) + " is for scripts, which `retap test` runs; text holds input only");
  }
  const std::vector<std::string> verbs{
      "press", "release", "tap",   "repeat", "move",  "plug",   "unplug",  "battery", "blur",
      "focus", "raw",     "state", "gap",    "frame", "output", "command", "sync",    "bookmark"};
  throw Error("unknown verb " + quote(word) + did_you_mean(word, verbs));
}

/// Takes `late TIME` off the end of a line.
Micros take_lateness(std::span<const Word>& words) {
  if (words.size() < 3) return {};
  WordCursor tail(words.last(2));
  if (!tail.accept("late")) return {};
  words = words.first(words.size() - 2);
  return tail.time();
}

}  // namespace

std::optional<TextLine> TextLines::next() {
  while (const std::optional<std::string_view> text = lines_.next()) {
    try {
      if (std::optional<TextLine> line = parse(split_words(*text))) return line;
    } catch (const Error& error) {
      throw Error(lines_.place(), error.cause());
    }
  }
  return std::nullopt;
}

std::optional<TextLine> TextLines::parse(std::span<const Word> line) {
  if (line.empty()) return std::nullopt;
  WordCursor words(line);
  if (!words.accept("at")) {
    if (!declarations_.read(words)) {
      words.expected(has_content_
                         ? R"(a line such as "at 105ms tap pad.a")"
                         : "a take, a log (evemu, evtest, libinput or getevent), a CSV file with "
                           R"(--map, or text such as "at 105ms tap pad.a")");
    }
    has_content_ = true;
    return std::nullopt;
  }
  has_content_ = true;

  TextLine timed{.record = {.time = read_time(words)}, .number = lines_.line_number()};
  if (words.done()) words.expected("a verb such as press");
  std::span<const Word> rest = words.rest();
  timed.record.late = take_lateness(rest);
  if (timed.record.late > timed.record.time) throw Error("it cannot be late by more than its time");
  timed.step = parse_input_step(rest);
  if (timed.record.time + (timed.step ? timed.step->duration : Micros{0}) >= kNever) {
    throw Error("this time is too far off");
  }
  if (timed.step) {
    declarations_.note(timed.record.time, *timed.step);
  } else {
    WordCursor record_words(rest);
    read_record(record_words, timed);
    record_words.finish();
  }
  return timed;
}

Micros TextLines::read_time(WordCursor& words) {
  const std::string_view text = words.done() ? std::string_view() : words.rest().front().text;
  const std::optional<Micros> later =
      text.starts_with('+') ? parse_time(text.substr(1)) : std::nullopt;
  if (!later) return time_ = words.time();
  words.word("a time");
  return time_ += *later;
}

void TextLines::read_record(WordCursor& words, TextLine& line) {
  Record& record = line.record;
  const auto accept = [&](RecordKind kind) {
    record.kind = kind;
    return words.accept(kind == RecordKind::value ? "raw" : name_of(kind));
  };
  if (accept(RecordKind::value) || accept(RecordKind::state)) {
    record.index = declarations_.channel(words);
    if (record.kind == RecordKind::value && words.accept("repeat")) {
      record.kind = RecordKind::repeat;
    } else {
      record.value = words.raw_value();
      if (record.kind == RecordKind::state && words.accept(kStale)) line.text = kStale;
    }
  } else if (accept(RecordKind::gap)) {
    record.index = declarations_.device(words.device());
  } else if (std::ranges::any_of(kKindsWithText, accept)) {
    line.text = words.word("its text in quotes");
  } else if (!accept(RecordKind::frame)) {
    refuse_verb(words.word("a verb"));
  }
}

}  // namespace retap
