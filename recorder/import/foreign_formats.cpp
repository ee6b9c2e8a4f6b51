#include "import/foreign_formats.hpp"

#include <fmt/core.h>

#include <array>

#include "base/input_file.hpp"
#include "import/log_parser.hpp"
#include "support/names.hpp"

namespace retap::inline recorder {
namespace {

constexpr std::string_view kRecordAgain = "record the device with `retap record` or evemu-record";
constexpr std::string_view kConvert = "convert its input to CSV, and import that with --map";
constexpr std::string_view kUnpack = "if it holds a log or a take, unpack it first";

struct ForeignFormat {
  std::string_view sign;
  std::string_view name;
  std::string_view advice = kConvert;
};

[[noreturn]] void refuse_format(const std::string& path, std::string_view name,
                                std::string_view advice) {
  throw Error({path}, fmt::format("this is {}, which retap does not read; {}", name, advice));
}

constexpr auto kFirstBytes = std::to_array<ForeignFormat>({
    {"\x1f\x8b", "a gzip archive, such as a libTAS movie (.ltm)", kUnpack},
    {"PK\x03\x04", "a zip archive, such as a BizHawk movie (.bk2)", kUnpack},
    {"\x28\xb5\x2f\xfd", "a zstd archive", kUnpack},
    {"\xfd\x37zXZ", "an xz archive", kUnpack},
    {"7z\xbc\xaf", "a 7z archive", kUnpack},
    {"DTM\x1a", "a Dolphin movie"},
    {"M64\x1a", "a Mupen64 movie"},
    {"SMV\x1a", "a Snes9x movie"},
    {"VBM\x1a", "a VisualBoyAdvance movie"},
    {"{U\x03raw", "a Slippi replay"},
});

constexpr auto kFirstWords = std::to_array<ForeignFormat>({
    {"[Input]", "a BizHawk input log"},
    {"MovieVersion BizHawk", "a BizHawk movie"},
    {"libtas_major_version=", "a libTAS movie's config.ini"},
    {"romChecksum ", "an FCEUX or DeSmuME movie"},
});

/// A count in decimal, and that many bytes in hexadecimal. evemu pads its numbers to four digits.
bool is_hid_report(Scanner line) {
  std::uint16_t count = 0;
  if (line.rest().starts_with('0') || !line.number(count)) return false;
  for (std::uint8_t byte = 0; count > 0; --count) {
    const std::string_view word = line.name();
    if (word.size() != 2 || !Scanner(word).number<16>(byte)) return false;
  }
  return line.rest().empty();
}

bool is_hid_recorder_line(std::string_view text) {
  Scanner line(text);
  Micros time{};
  return (line.take("R:") || (line.take("E:") && line.seconds(time))) && is_hid_report(line);
}

/// `Event: type 1, time 1234, number 0, value 1`
bool is_jstest_line(std::string_view text) {
  return text.starts_with("Event: type ") && text.find(", number ") != std::string_view::npos;
}

bool consists_of(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == std::string_view::npos;
}

/// Such as `|Kffe1:20|M202:264:A:1....|`. Early versions have no letter before the keys.
bool is_libtas_frame(std::string_view line) {
  if (!line.starts_with('|')) return false;
  const std::string_view first = line.substr(1, line.find('|', 1) - 1);
  if (first.starts_with('K')) return consists_of(first.substr(1), "0123456789abcdef:");
  const bool has_mouse =
      line.find(":A:") != std::string_view::npos || line.find(":R:") != std::string_view::npos;
  return has_mouse || (first.starts_with('C') && std::ranges::count(first, ':') == 6);
}

/// Such as `|..|U......A|`: a letter for each button that is down, and a dot for each that is not.
bool is_emulator_frame(std::string_view line) {
  return line.starts_with('|') && line.ends_with('|') &&
         line.find("....") != std::string_view::npos;
}

/// Such as `12,R,J` or `3,F,90`: a number of frames, and a letter for each action.
bool is_celeste_input(std::string_view text) {
  Scanner line(text);
  std::uint16_t frames = 0;
  if (!line.number(frames) || !line.take(",")) return false;
  const std::string action = lower_case(line.name());
  return action.size() == 1 && consists_of(action, "lrudjkxczvgsqnfoh");
}

/// What else may come before a CelesteTAS file's first action: anything but a table's header. Mods
/// add commands, so only those that are written with commas must be known.
bool is_celeste_filler(std::string_view line) {
  constexpr auto kCommands = std::to_array<std::string_view>(
      {"console", "read", "play", "set", "invoke", "assert", "repeat", "analogmode", "analoguemode",
       "autoinput", "stunpause", "stunpausemode", "evallua", "press", "mouse", "gun",
       "exportgameinfo", "exportroominfo"});
  return line.find(',') == std::string_view::npos || line.starts_with('#') ||
         is_digit(line.front()) ||
         std::ranges::count(kCommands, lower_case(Scanner(line).name())) > 0;
}

}  // namespace

void refuse_foreign_binary(const std::string& path) {
  const std::string start = InputFile(path).read(0, 8);
  for (const auto& [sign, name, advice] : kFirstBytes) {
    if (start.starts_with(sign)) refuse_format(path, name, advice);
  }
}

void refuse_foreign_log(const std::string& path, std::string_view line) {
  if (is_hid_recorder_line(line)) {
    refuse_format(path, "a log of raw HID reports from hid-recorder", kRecordAgain);
  }
  // Its names of buttons, between bars, would pass for a table's header.
  if (line.starts_with("LogKey:")) refuse_format(path, "a BizHawk input log", kConvert);
}

void refuse_foreign_script(const std::string& path) {
  constexpr std::int64_t kLinesLookedAt = 1000;
  LineReader lines(path);
  std::string spare;
  bool may_be_celeste = true;
  for (auto raw = lines.next(); raw && lines.line_number() <= kLinesLookedAt; raw = lines.next()) {
    const std::string_view line = strip_paste_marks(*raw, spare);
    for (const auto& [sign, name, advice] : kFirstWords) {
      if (line.starts_with(sign)) refuse_format(path, name, advice);
    }
    if (is_jstest_line(line)) refuse_format(path, "a log from jstest", kRecordAgain);
    if (line.find("DEVICE_ADDED") != std::string_view::npos && line.starts_with("-event")) {
      refuse_format(path, "a log from `libinput debug-events`", "use `libinput record`");
    }
    if (is_libtas_frame(line)) refuse_format(path, "a libTAS movie's inputs", kConvert);
    if (is_emulator_frame(line)) {
      refuse_format(path, "the input log of an emulator such as BizHawk", kConvert);
    }
    if (may_be_celeste && is_celeste_input(line))
      refuse_format(path, "a CelesteTAS file", kConvert);
    may_be_celeste = may_be_celeste && is_celeste_filler(line);
  }
}

}  // namespace retap::inline recorder
