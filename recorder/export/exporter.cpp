#include "export/exporter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "model/scale.hpp"
#include "retap/error.hpp"
#include "summary/take_summary.hpp"
#include "support/names.hpp"

namespace retap::inline recorder {

void Exporter::write(const TakeHeader& header, std::span<const Record> records) {
  if (!begun_) begin(header);
  begun_ = true;
  for (; devices_ < header.devices.size(); ++devices_) declare_device(header.devices[devices_]);
  for (; channels_ < header.channels.size(); ++channels_) declare_channel(header, channels_);
  for (const Record& record : records) add(header, record);
  emit_(buffer_);
  buffer_.clear();
}

void Exporter::finish(const TakeHeader& header, Micros end_time) {
  write(header, {});
  end(end_time);
  emit_(buffer_);
}

std::vector<std::string> Exporter::left_out() const {
  std::vector<std::string> items;
  items.reserve(left_out_.size());
  for (const auto& [what, count] : left_out_) {
    items.push_back(count == 0 ? what : fmt::format("{} ({})", what, count));
  }
  return items;
}

void Exporter::leave_out(RecordKind kind) {
  static constexpr std::array<const char*, 16> kPlurals{
      "samples",        "repeats",      "plug changes",  "plug changes",
      "battery levels", "gaps",         "focus changes", "focus changes",
      "frame marks",    "frame hashes", "outputs",       "commands",
      "sync points",    "checkpoints",  "bookmarks",     "samples"};
  leave_out(kPlurals[static_cast<std::size_t>(kind)], 1);
}

ControlReading ControlReader::read(const TakeHeader& header, const Record& record) {
  while (sides_.size() < header.channels.size()) {
    const Channel& added = header.channels[sides_.size()];
    sides_.push_back(side_of(added, added.rest));
  }
  const Channel& channel = header.channels[record.index];
  const DeviceId device = device_of(header, channel);
  if (record.kind == RecordKind::repeat) return {device, channel.control, Fixed::from_int(1)};
  if (control_type(channel.control) != ControlType::button) {
    return {device, channel.control, normalise(channel, record.value)};
  }
  const int side = side_of(channel, record.value);
  const int before = std::exchange(sides_[record.index], side);
  const bool below = side < 0 || (side == 0 && before < 0);
  return {device, below ? channel.negative : channel.control, Fixed::from_int(side == 0 ? 0 : 1),
          side * before < 0};
}

namespace {

std::uint16_t choose_device(const std::string& path, const TakeSummary& summary,
                            const std::string& name) {
  const std::vector<Device>& devices = summary.header.devices;
  if (devices.empty()) throw Error({path}, "it has no device to write as evemu");
  if (name.empty()) {
    const auto busiest = std::ranges::max_element(summary.device_samples);
    return static_cast<std::uint16_t>(busiest - summary.device_samples.begin());
  }
  std::vector<std::string> names;
  for (const Device& device : devices) {
    if (device.id == parse_device(name)) return static_cast<std::uint16_t>(names.size());
    names.push_back(device_name(device.id));
  }
  throw Error({path}, "it has no device " + in_quotes(name) + did_you_mean(name, names));
}

std::unique_ptr<Exporter> make_exporter(const std::string& path, const ExportOptions& options,
                                        Emit emit) {
  constexpr std::array<std::string_view, 4> kFormats{"text", "csv", "jsonl", "evemu"};
  const std::string_view format = kFormats[choice_index("format", options.format, kFormats)];
  if (format == "evemu") {
    Summariser first_pass;
    copy_records(*open_input(path, {options.open.map}), first_pass);
    const TakeSummary& summary = first_pass.summary();
    return evemu_exporter(std::move(emit), summary.header,
                          choose_device(path, summary, options.device));
  }
  if (!options.device.empty())
    throw Error("--device is for --format evemu, which holds one device");
  if (format == "csv") return csv_exporter(std::move(emit));
  return format == "jsonl" ? jsonl_exporter(std::move(emit)) : text_exporter(std::move(emit));
}

}  // namespace

std::vector<std::string> export_take(const std::string& path, const ExportOptions& options,
                                     Emit emit) {
  const std::unique_ptr<Exporter> exporter = make_exporter(path, options, std::move(emit));
  copy_records(*open_input(path, options.open), *exporter);
  return exporter->left_out();
}

}  // namespace retap::inline recorder
