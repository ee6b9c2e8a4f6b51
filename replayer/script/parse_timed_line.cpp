#include "script/parse_timed_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/names.hpp"

namespace retap {
namespace {

constexpr std::array<std::string_view, 19> kStepVerbs{
    "press", "release", "tap", "repeat", "move",  "plug",    "unplug", "battery", "blur",  "focus",
    "play",  "push",    "pop", "tag",    "untag", "disable", "enable", "rebind",  "assign"};

Moment read_line_time(WordCursor& words, const LinesAbove& above) {
  if (words.done() || !words.rest().front().text.starts_with('+')) {
    return read_moment(words, above.waits);
  }
  const std::optional<Micros> gap = parse_time(words.rest().front().text.substr(1));
  if (!gap) words.expected("a time such as +20ms");
  words.word("a time");
  if (above.last.offset + *gap >= kNever) throw Error("this is later than any run can last");
  return {above.last.offset + *gap, above.last.anchor};
}

PlayStep read_play(WordCursor& words, const std::string& folder) {
  PlayStep play{read_path(words, folder, "a take or a log")};
  while (!words.done()) {
    if (words.accept("from")) {
      play.from = words.time();
    } else if (words.accept("to")) {
      play.to = words.time();
    } else if (words.accept("map")) {
      play.map = read_path(words, folder, "a map's file");
    } else {
      words.expected("from, to, map or the end of the line");
    }
  }
  if (play.to && *play.to <= play.from) throw Error("nothing plays: \"to\" is not after \"from\"");
  return play;
}

Command read_command(WordCursor& words) {
  std::string text = words.word("what happens, such as \"tap pad.a\",");
  choice_index("verb", text, kStepVerbs);
  for (const Word& word : words.rest()) text += ' ' + word.text;
  return parse_command(text);
}

std::string read_wait_name(WordCursor& words, const WaitNames& taken) {
  const std::string& name = words.word("a name for the event's time");
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0 ||
      name.find('+') != std::string::npos || lower_case(name) == "end" ||
      lower_case(name) == "step") {
    throw Error(fmt::format(
        "{} cannot name a wait; a name starts with a letter, has no +, and is not end or step",
        quote(name)));
  }
  if (taken.contains(name)) {
    throw Error(fmt::format("a wait above already has the name {}", quote(name)));
  }
  return name;
}

}  // namespace

TimedLine read_at_line(WordCursor& words, const LinesAbove& above, const std::string& folder) {
  const Moment at = read_line_time(words, above);
  if (const std::optional<InputStep> step = parse_input_step(words.rest())) return {at, *step};
  if (words.accept("play")) return {at, read_play(words, folder)};
  return {at, read_command(words)};
}

TimedLine read_wait_line(WordCursor& words, const LinesAbove& above) {
  WaitStep wait{read_event(words)};
  const Moment from = words.accept("after") ? read_moment(words, above.waits) : above.last;
  read_keyword(words, "within");
  wait.within = words.time();
  read_keyword(words, "as");
  wait.name = read_wait_name(words, above.waits);
  words.finish();
  return {from, std::move(wait)};
}

}  // namespace retap
