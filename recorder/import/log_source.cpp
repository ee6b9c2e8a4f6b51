// A `LogParser` for each format gives kernel events and descriptions of devices. All the rest is
// the same for every format:
//
//   lines ─▶ LogParser ─▶ LogClock ─▶ merged by time ─▶ EvdevTranslator ─▶ records
//
// A log that does not describe its devices fully is read twice. The first pass finds the codes that
// each device uses, and guesses the ranges that are missing.

#include "import/log_source.hpp"

#include <fmt/core.h>

#include <array>
#include <cassert>
#include <map>

#include "evdev/kernel_codes.hpp"
#include "evdev/layout.hpp"
#include "evdev/translator.hpp"
#include "import/foreign_formats.hpp"
#include "import/log_clock.hpp"

namespace retap::inline recorder {
namespace {

constexpr std::array kLogFormats{&kEvemuFormat, &kEvtestFormat, &kLibinputFormat, &kGeteventFormat};

/// What a first pass over a whole log finds.
struct FirstPass {
  /// Those that have events, by their index in the parser. What the log does not say about one is
  /// guessed from its events.
  std::map<std::size_t, EvdevDescription> devices;
  Micros first_time = Micros::max();
};

struct CodeUse {
  std::int32_t lowest;
  std::int32_t highest;
  std::int64_t first_line;
};

using CodeUses = std::map<EvdevCode, CodeUse>;

/// Adds the code if the description lacks it, and says whether it did.
bool add_used_code(EvdevCode code, const CodeUse& use, EvdevDescription& device) {
  if (code.type == kEvKey) return device.keys.insert(code.code).second;
  if (code.type == kEvRel) return device.relative.insert(code.code).second;
  if (code.type != kEvAbs) return false;
  EvdevAxis& axis = device.absolute[code.code];
  if (axis.min != axis.max) return false;
  const auto start = axis.value;
  axis = guess_evdev_axis(code.code, use.lowest, use.highest);
  axis.value = start;
  return true;
}

void complete_description(const CodeUses& uses, const std::string& file, EvdevDescription& device,
                          ImportWarnings& warnings) {
  std::vector<EvdevCode> guessed_axes;
  for (const auto& [code, use] : uses) {
    // An axis that is listed with no range does not make the list any less whole.
    const bool listed = code.type == kEvAbs && device.absolute.contains(code.code);
    if (!add_used_code(code, use, device)) continue;
    device.partial = device.partial || !listed;
    if (code.type == kEvAbs) guessed_axes.push_back(code);
  }
  if (guessed_axes.empty()) return;
  const CodeMappings mappings = find_layout(device).mappings;
  for (const EvdevCode code : guessed_axes) {
    const auto mapping = mappings.find(code);
    if (mapping == mappings.end() || mapping->second.negative != Control::none) continue;
    const EvdevAxis& axis = device.absolute[code.code];
    warnings.add("guessed ranges", {file, uses.at(code).first_line},
                 fmt::format("the log does not give the range of {}; guessed {} to {}",
                             evdev_name(code), axis.min, axis.max));
  }
}

FirstPass read_first_pass(LogParser& parser, ImportWarnings& warnings) {
  FirstPass first_pass;
  std::map<std::size_t, CodeUses> uses;
  for (LogEvent event; parser.next(event);) {
    const auto [device, is_first] = uses.try_emplace(event.device);
    if (is_first) first_pass.first_time = std::min(first_pass.first_time, event.time);
    if (event.code.type > kEvAbs) continue;
    const CodeUse once{event.value, event.value, parser.lines().line_number()};
    CodeUse& use = device->second.try_emplace(event.code, once).first->second;
    use.lowest = std::min(use.lowest, event.value);
    use.highest = std::max(use.highest, event.value);
  }
  for (const auto& [index, codes] : uses) {
    EvdevDescription& device = first_pass.devices[index] = parser.devices()[index];
    complete_description(codes, parser.lines().place().file, device, warnings);
  }
  return first_pass;
}

constexpr std::size_t kLogBatch = 4096;

/// Walks one device's events, or everyone's. libinput writes one device after another, and
/// getevent does not keep order between them, so each has a reader of its own and they are merged.
struct LogCursor {
  std::unique_ptr<LogParser> parser;
  std::optional<std::size_t> only_device;
  LogClock clock;
  LogEvent event{};

  bool advance(ImportWarnings& warnings) {
    while (parser->next(event)) {
      if (only_device.value_or(event.device) != event.device) continue;
      event.time = clock.at(event.time, parser->lines(), warnings);
      return true;
    }
    return false;
  }

  [[nodiscard]] auto order() const { return std::pair(event.time, parser->lines().line_number()); }
};

class LogSource final : public RecordSource {
 public:
  LogSource(const LogFormat& format, const std::string& path, const Warn& warn)
      : path_(path), warnings_(warn) {
    header_.source = format.name;
    const auto probe = format.open(path, {});
    LogEvent first;
    if (!probe->next(first)) {
      throw Error({path}, fmt::format("this {} log has no events", format.name));
    }
    if (format.reads_in_one_pass && !probe->devices()[first.device].partial) {
      first_time_ = first.time;
      add_translator(first.device, probe->devices()[first.device]);
      add_cursor(format.open(path, warn), std::nullopt);
      return;
    }
    const FirstPass first_pass = read_first_pass(*format.open(path, warn), warnings_);
    first_time_ = first_pass.first_time;
    for (const bool sensors : {false, true}) {  // a pad must be there for its sensors to join it
      for (const auto& [index, device] : first_pass.devices) {
        if (are_motion_sensors(device) != sensors) continue;
        add_translator(index, device);
        add_cursor(format.open(path, {}), index);
      }
    }
  }

  [[nodiscard]] const TakeHeader& header() const override { return header_; }
  [[nodiscard]] Micros end_time() const override { return end_time_; }
  [[nodiscard]] std::optional<Micros> first_time() const override { return first_time_; }

  std::span<const Record> read() override {
    records_.clear();
    // A batch ends with a report, since the translator may reorder one.
    for (bool in_report = false;
         !cursors_.empty() && records_.size() < (in_report ? 2 * kLogBatch : kLogBatch);) {
      const auto cursor = std::ranges::min_element(cursors_, {}, &LogCursor::order);
      in_report = cursor->event.code != EvdevCode{kEvSyn, kSynReport};
      translate(cursor->event, *cursor->parser);
      if (!cursor->advance(warnings_)) cursors_.erase(cursor);
    }
    if (cursors_.empty()) warnings_.finish(path_);
    return records_;
  }

 private:
  void add_cursor(std::unique_ptr<LogParser> parser, std::optional<std::size_t> only_device) {
    LogCursor cursor{std::move(parser), only_device, LogClock(first_time_)};
    if (cursor.advance(warnings_)) cursors_.push_back(std::move(cursor));
  }

  void add_translator(std::size_t index, const EvdevDescription& device) {
    translators_.resize(std::max(translators_.size(), index + 1));
    try {
      translators_[index].emplace(header_, device, find_pad_of_sensors(header_, device));
    } catch (const Error& error) {
      throw Error({path_}, error.cause());
    }
  }

  void translate(const LogEvent& event, const LogParser& parser) {
    if (event.device >= translators_.size() || !translators_[event.device]) {
      add_translator(event.device, parser.devices()[event.device]);
    }
    assert(event.time >= end_time_);
    end_time_ = event.time;
    const std::size_t known_records = records_.size();
    translators_[event.device]->translate(header_, event.time, event.code, event.value, records_);
    if (records_.size() > known_records) {
      const Record& record = records_.back();
      if (names_channel(record.kind)) note_use(record.index, event, parser);
    } else if (event.code.type != kEvSyn && event.code.type != kEvMsc) {
      warnings_.add("skipped events", parser.lines().place(),
                    fmt::format("skipped {} of {}, which is no button or axis",
                                evdev_name(event.code), evdev_type_name(event.code.type)));
    }
  }

  void note_use(std::uint32_t index, const LogEvent& event, const LogParser& parser) {
    if (index >= used_.size()) used_.resize(index + 1);
    if (used_[index]) return;
    used_[index] = true;
    const Channel& channel = header_.channels[index];
    // Fingers, tools and a wheel's fine steps only repeat or refine what other codes say.
    const bool refinement = header_.devices[channel.device].id.kind == DeviceKind::pointer ||
                            channel.label.ends_with("_HI_RES");
    if (channel.control == Control::none && channel.negative == Control::none && !refinement) {
      warnings_.add("codes without a control", parser.lines().place(),
                    fmt::format("{} of {} is kept, but reads as no control", channel.label,
                                evdev_type_name(event.code.type)));
    }
  }

  std::string path_;
  ImportWarnings warnings_;
  TakeHeader header_;
  std::vector<std::optional<EvdevTranslator>> translators_;  ///< by the parser's index
  std::vector<LogCursor> cursors_;                           ///< each on an event
  std::vector<bool> used_;                                   ///< by channel
  std::vector<Record> records_;
  Micros first_time_{};
  Micros end_time_{};
};

}  // namespace

const LogFormat* find_log_format(const std::string& path) {
  const LogFormat* last_resort = nullptr;
  LineReader lines(path);
  std::string spare;
  while (const auto raw = lines.next()) {
    const std::string_view line = strip_paste_marks(*raw, spare);
    refuse_foreign_log(path, line);
    for (const auto* format : kLogFormats)
      if (format->recognises(line)) return format;
    if (kUntimedGeteventFormat.recognises(line)) last_resort = &kUntimedGeteventFormat;
  }
  return last_resort;
}

std::unique_ptr<RecordSource> open_event_log(const LogFormat& format, const std::string& path,
                                             const Warn& warn) {
  return std::make_unique<LogSource>(format, path, warn);
}

}  // namespace retap::inline recorder
