#include <fmt/core.h>

#include "base/input_file.hpp"
#include "export/exporter.hpp"
#include "model/record.hpp"
#include "model/sample_codec.hpp"
#include "model/scale.hpp"
#include "text/input_step.hpp"

namespace retap::inline recorder {
namespace {

/// Quoting may make a text four times as long.
constexpr std::size_t kLongestText = kMaxLineBytes / 5;

/// The step of a script that says as much, if there is one.
std::optional<InputStep> step_of(const ControlReading& reading, RecordKind kind) {
  if (reading.control == Control::none || reading.flips) return std::nullopt;
  InputStep step{.control = {reading.device, {reading.control}, 1}};
  const ControlType type = control_type(reading.control);
  if (type == ControlType::button) {
    step.verb = reading.value == Fixed{} ? InputVerb::release : InputVerb::press;
    if (kind == RecordKind::repeat) step.verb = InputVerb::repeat;
    return step;
  }
  const bool ranged = type == ControlType::absolute && !has_units(reading.control);
  const Fixed highest = Fixed::from_int(ranged ? 1 : kSensorLimit);
  const Fixed lowest = is_trigger(reading.control) ? Fixed{} : -highest;
  if (kind == RecordKind::repeat || reading.value < lowest || reading.value > highest) {
    return std::nullopt;
  }
  step.verb = type == ControlType::absolute ? InputVerb::move_to : InputVerb::move_by;
  step.amounts[0] = reading.value;
  return step;
}

class TextExporter final : public Exporter {
 public:
  using Exporter::Exporter;

 private:
  void begin(const TakeHeader& header) override {
    line(fmt::format("source {} clock {}", quote_if_needed(header.source),
                     format_time(header.clock_resolution)));
    if (header.play) declare_play(*header.play);
  }

  void declare_play(const PlayInfo& play) {
    line("played game " + quote(play.game));
    line("played build " + quote(play.build));
    line(fmt::format("played seed {}\nplayed date {}", play.seed, play.date));
    for (const auto& [name, value] : play.settings) {
      line(fmt::format("played setting {} {}", quote_if_needed(name), quote(value)));
    }
    for (std::string_view rest = play.bindings; !rest.empty();) {
      const std::string_view piece = rest.substr(0, std::min(rest.find('\n'), kLongestText) + 1);
      line("played bindings " + quote(piece));
      rest.remove_prefix(piece.size());
    }
  }

  void declare_device(const Device& device) override {
    line(fmt::format("device {} {} id {:04x} {:04x} {:04x} {:04x} {}{}", device_name(device.id),
                     quote(device.name), device.bus, device.vendor, device.product, device.version,
                     device.profile.empty() ? "" : "profile " + quote(device.profile) + " ",
                     device.there_from_start ? "present" : "absent"));
  }

  void declare_channel(const TakeHeader& header, std::size_t index) override {
    const Channel& channel = header.channels[index];
    const DeviceId reads_as = device_of(header, channel);
    std::string text = fmt::format(
        "channel {} {} {} {} code {}", index, device_name(header.devices[channel.device].id),
        name_of(channel.type), quote_if_needed(channel.label), channel.code);
    if (channel.control != Control::none) text += " as " + control_name(reads_as, channel.control);
    if (channel.negative != Control::none)
      text += " below " + control_name(reads_as, channel.negative);
    if (channel.min != 0 || channel.centre != 0 || channel.max != 1) {
      text += fmt::format(" range {} {} {}", channel.min, channel.centre, channel.max);
    }
    if (channel.per_unit != 0) text += fmt::format(" per {}", channel.per_unit);
    if (channel.inverted) text += " inverted";
    if (channel.rest != channel.centre) text += fmt::format(" rest {}", channel.rest);
    line(text);
    controls_.update(header);
  }

  void add(const TakeHeader& header, const Record& record) override {
    if (holds_game_state(record) || record.text.size() > kLongestText) {
      return leave_out(record.kind);
    }
    std::string text = fmt::format("at {} {}", format_time(record.time), words_of(header, record));
    if (record.late > Micros{0}) text += " late " + format_time(record.late);
    line(text);
  }

  void end(Micros end_time) override { line("end " + format_time(end_time)); }

  std::string words_of(const TakeHeader& header, const Record& record) {
    if (names_channel(record.kind)) return channel_words(header, record);
    std::string words(name_of(record.kind));
    if (names_device(record.kind)) words += ' ' + device_name(header.devices[record.index].id);
    if (record.kind == RecordKind::battery) words += fmt::format(" {}", record.value);
    if (record.kind > RecordKind::frame) words += ' ' + quote(record.text);
    return words;
  }

  /// As a script would say it, wherever that reads back as this very record.
  std::string channel_words(const TakeHeader& header, const Record& record) {
    const ControlReading reading = reader_.read(header, record);
    if (record.kind == RecordKind::state) {
      return fmt::format("state {} {}{}", record.index, record.value,
                         record.text == kStale ? " stale" : "");
    }
    const bool repeats = record.kind == RecordKind::repeat;
    const std::optional<InputStep> step = step_of(reading, record.kind);
    const std::optional<Record> read_back = controls_.record_of(
        header, {.value = reading.value, .control = reading.control, .device = reading.device});
    if (step && read_back && read_back->index == record.index &&
        (repeats || read_back->value == record.value)) {
      return format_input_step(*step);
    }
    return fmt::format("raw {} {}", record.index,
                       repeats ? "repeat" : std::to_string(record.value));
  }

  ControlChannels controls_;
  ControlReader reader_;
};

}  // namespace

std::unique_ptr<Exporter> text_exporter(Emit emit) {
  return std::make_unique<TextExporter>(std::move(emit));
}

}  // namespace retap::inline recorder
