#include "logs/log_source.hpp"

#include <fmt/core.h>

#include "evdev/kernel_codes.hpp"
#include "evdev/translator.hpp"
#include "logs/log_clock.hpp"
#include "logs/survey.hpp"

namespace retap {
namespace {

constexpr std::size_t kLogBatch = 4096;

/// Walks one device's events, or everyone's. libinput writes one device after another, and
/// getevent does not keep order between them, so each has a reader of its own and they are merged.
struct LogCursor {
  std::unique_ptr<LogParser> parser;
  std::optional<std::size_t> only_device;
  LogClock clock;
  LogEvent event{};

  bool advance(Notices& notices) {
    while (parser->next(event)) {
      if (only_device.value_or(event.device) != event.device) continue;
      event.time = clock.at(event.time, parser->lines(), notices);
      return true;
    }
    return false;
  }

  [[nodiscard]] auto order() const { return std::pair(event.time, parser->lines().line_number()); }
};

class LogSource final : public RecordSource {
 public:
  LogSource(const LogFormat& format, const std::string& path, const Warn& warn)
      : path_(path), notices_(warn) {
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
    const Survey survey = survey_log(*format.open(path, warn), notices_);
    first_time_ = survey.first_time;
    for (const bool sensors : {false, true}) {  // a pad must be there for its sensors to join it
      for (const auto& [index, device] : survey.devices) {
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
      if (!cursor->advance(notices_)) cursors_.erase(cursor);
    }
    if (cursors_.empty()) notices_.finish(path_);
    return records_;
  }

 private:
  void add_cursor(std::unique_ptr<LogParser> parser, std::optional<std::size_t> only_device) {
    LogCursor cursor{std::move(parser), only_device, LogClock(first_time_)};
    if (cursor.advance(notices_)) cursors_.push_back(std::move(cursor));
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
    end_time_ = event.time;
    const std::size_t known_channels = header_.channels.size();
    const std::size_t known_records = records_.size();
    translators_[event.device]->translate(header_, event.time, event.code, event.value, records_);
    if (records_.size() > known_records) {
      if (header_.channels.size() > known_channels) tell_of_new_channel(event, parser);
    } else if (event.code.type != kEvSyn && event.code.type != kEvMsc) {
      notices_.say("skipped events", parser.lines().place(),
                   fmt::format("skipped {} of {}, which is no button or axis",
                               evdev_name(event.code), evdev_type_name(event.code.type)));
    }
  }

  void tell_of_new_channel(const LogEvent& event, const LogParser& parser) {
    const Channel& channel = header_.channels.back();
    // Fingers, tools and a wheel's fine steps only repeat or refine what other codes say.
    const bool refinement = header_.devices[channel.device].id.kind == DeviceKind::pointer ||
                            channel.label.ends_with("_HI_RES");
    if (channel.control == Control::none && channel.negative == Control::none && !refinement) {
      notices_.say("codes without a control", parser.lines().place(),
                   fmt::format("{} of {} is kept, but reads as no control", channel.label,
                               evdev_type_name(event.code.type)));
    }
  }

  std::string path_;
  Notices notices_;
  TakeHeader header_;
  std::vector<std::optional<EvdevTranslator>> translators_;  ///< by the parser's index
  std::vector<LogCursor> cursors_;                           ///< each on an event
  std::vector<Record> records_;
  Micros first_time_{};
  Micros end_time_{};
};

}  // namespace

std::unique_ptr<RecordSource> open_event_log(const LogFormat& format, const std::string& path,
                                             const Warn& warn) {
  return std::make_unique<LogSource>(format, path, warn);
}

}  // namespace retap
