#include "text/text_lines.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "model/record.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap::inline take {
namespace {

template <typename Number>
Number read_whole_number(WordCursor& words, std::string_view what, int base = 10) {
  const std::string_view text = words.done() ? std::string_view() : words.rest().front().text;
  Number number{};
  const auto [stop, fault] = std::from_chars(text.begin(), text.end(), number, base);
  if (fault != std::errc{} || stop != text.end()) words.expected(what);
  words.word(what);
  return number;
}

std::uint16_t read_id(WordCursor& words) {
  return read_whole_number<std::uint16_t>(words, "four hexadecimal digits", 16);
}

Control read_single_control(WordCursor& words) {
  const ControlRef control = words.control();
  if (control.count != 1) throw Error(control_name(control) + " is more than one button or axis");
  return control.parts[0];
}

void read_channel_detail(WordCursor& words, Channel& channel) {
  if (words.accept("code")) {
    channel.code = read_whole_number<std::uint32_t>(words, "the source's code, a whole number");
  } else if (words.accept("as")) {
    channel.control = read_single_control(words);
  } else if (words.accept("below")) {
    channel.negative = read_single_control(words);
  } else if (words.accept("range")) {
    channel.min = words.raw_value();
    channel.centre = words.raw_value();
    channel.max = words.raw_value();
  } else if (words.accept("per")) {
    channel.per_unit = words.raw_value();
  } else if (words.accept("inverted")) {
    channel.inverted = true;
  } else {
    words.expected("code, as, below, range, per, inverted or rest");
  }
}

}  // namespace

bool Declarations::read(WordCursor& words) {
  if (words.accept("source")) {
    header_.source = words.word("the source's name");
    if (words.accept("clock")) header_.clock_resolution = words.time();
  } else if (words.accept("device")) {
    read_device(words);
  } else if (words.accept("channel")) {
    read_channel(words);
  } else if (words.accept("played")) {
    read_play(words);
  } else if (words.accept("end")) {
    end_time_ = words.time();
  } else {
    return false;
  }
  words.finish();
  return true;
}

void Declarations::note(Micros time, const InputStep& step) {
  if (step.verb >= InputVerb::blur) return;
  const auto parts = std::span(step.control.parts).first(step.control.count);
  const auto has_channel = [&](Control part) { return controls_.has(step.control.device, part); };
  if (!parts.empty() && std::ranges::all_of(parts, has_channel)) return;

  const std::uint32_t index = device(step.control.device);
  Presence& presence = presence_[index];
  if (!presence.stated && time < presence.first_step) {
    presence.first_step = time;
    header_.devices[index].there_from_start = step.verb != InputVerb::plug;
  }
}

std::uint32_t Declarations::device(DeviceId id) {
  const std::uint32_t index = find_or_add_device(header_, {id});
  presence_.resize(header_.devices.size());
  return index;
}

std::uint32_t Declarations::channel(WordCursor& words) const {
  const std::int64_t number = words.integer("a channel's number", 0, kMaxChannels);
  const auto found = channel_numbers_.find(number);
  if (found == channel_numbers_.end()) {
    throw Error("no line above declares channel " + std::to_string(number));
  }
  return found->second;
}

TakeHeader Declarations::finish() {
  // With the pads before it there too, `pad2` is the second player's.
  for (std::size_t index = 0; index < header_.devices.size(); ++index) {
    const DeviceId id = header_.devices[index].id;
    if (id.kind == DeviceKind::pad && id.number > 1 && !presence_[index].has_line) {
      device({id.kind, static_cast<std::uint8_t>(id.number - 1)});
    }
  }
  return header_;
}

void Declarations::read_device(WordCursor& words) {
  const std::uint32_t index = device(words.device());
  Device& declared = header_.devices[index];
  if (std::exchange(presence_[index].has_line, true)) {
    throw Error(device_name(declared.id) + " is declared twice");
  }
  declared.name = words.word("the device's name");
  if (words.accept("id")) {
    for (std::uint16_t* part :
         {&declared.bus, &declared.vendor, &declared.product, &declared.version}) {
      *part = read_id(words);
    }
  }
  if (words.accept("profile")) declared.profile = words.word("the device's profile");
  if (words.done()) return;
  declared.there_from_start = words.accept("present");
  if (!declared.there_from_start && !words.accept("absent"))
    words.expected("id, profile, present or absent");
  presence_[index].stated = true;
}

void Declarations::read_channel(WordCursor& words) {
  const std::int64_t number = words.integer("a channel's number", 0, kMaxChannels);
  if (!channel_numbers_.emplace(number, header_.channels.size()).second) {
    throw Error("channel " + std::to_string(number) + " is declared twice");
  }
  Channel channel{.device = static_cast<std::uint16_t>(device(words.device()))};
  channel.type = static_cast<ChannelType>(
      choice_index("type", words.word("button, absolute or relative"), kChannelTypeNames));
  channel.label = words.word("the source's name for the channel");
  std::optional<std::int32_t> rest;
  while (!words.done()) {
    if (words.accept("rest")) {
      rest = words.raw_value();
    } else {
      read_channel_detail(words, channel);
    }
  }
  channel.rest = rest.value_or(channel.centre);
  header_.channels.push_back(channel);
  validate(header_, channel);
  controls_.update(header_);
}

void Declarations::read_play(WordCursor& words) {
  PlayInfo& play = header_.play ? *header_.play : header_.play.emplace();
  if (words.accept("game")) {
    play.game = words.word("the game's name");
  } else if (words.accept("build")) {
    play.build = words.word("the build's name");
  } else if (words.accept("seed")) {
    play.seed = read_whole_number<std::uint64_t>(words, "a whole number");
  } else if (words.accept("date")) {
    play.date = read_whole_number<std::int64_t>(words, "seconds since 1970");
  } else if (words.accept("setting")) {
    const std::string& name = words.word("the setting's name");
    play.settings[name] = words.word("the setting's value");
  } else if (words.accept("bindings")) {
    play.bindings += words.word("a line of TOML in quotes");
  } else {
    words.expected("game, build, seed, date, setting or bindings");
  }
}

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

}  // namespace retap::inline take
