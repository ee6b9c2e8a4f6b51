#include "live/rigs/transcript.hpp"

#include <fmt/core.h>

#include <map>

#include "model/sample_codec.hpp"
#include "take/take_reader.hpp"

namespace retap::test {
namespace {

std::string raw_line(const TakeHeader& header, const Record& record) {
  static const std::map<RecordKind, std::string> kOfChannels{
      {RecordKind::value, ""}, {RecordKind::state, "state "}, {RecordKind::repeat, "repeat "}};
  static const std::map<RecordKind, std::string> kOfDevices{
      {RecordKind::plug, "plug "}, {RecordKind::unplug, "unplug "}, {RecordKind::gap, "gap "}};
  if (kOfDevices.contains(record.kind)) {
    return kOfDevices.at(record.kind) + device_name(header.devices.at(record.index).id);
  }
  const Channel& channel = header.channels.at(record.index);
  return fmt::format("{}{} {} {}", kOfChannels.at(record.kind),
                     device_name(header.devices.at(channel.device).id), channel.label,
                     record.value);
}

std::string decoded_line(const Sample& sample) {
  const std::string device = device_name(sample.device);
  switch (sample.kind) {
    case SampleKind::value:
      return fmt::format("{} {:.3g}", control_name(sample.device, sample.control),
                         sample.value.to_double());
    case SampleKind::repeat:
      return "repeat " + control_name(sample.device, sample.control);
    case SampleKind::plug:
      return "plug " + device;
    case SampleKind::unplug:
      return "unplug " + device;
    case SampleKind::gap:
      return "gap " + device;
    case SampleKind::battery:
      return fmt::format("battery {} {}", device, sample.raw);
    default:
      return sample.kind == SampleKind::blur ? "blur" : "focus";
  }
}

}  // namespace

Lines Recorded::raw() const {
  Lines lines;
  for (const Record& record : records) lines.push_back(raw_line(header, record));
  return lines;
}

Lines Recorded::decoded() const {
  std::vector<Sample> samples;
  SampleDecoder decoder;
  decoder.start(header, samples);
  for (const Record& record : records) decoder.decode(header, record, samples);
  Lines lines;
  for (const Sample& sample : samples) {
    if (sample.kind != SampleKind::present) lines.push_back(decoded_line(sample));
  }
  return lines;
}

Recorded read_recorded(const std::string& path) {
  const auto take = open_take(path);
  std::vector<Record> records;
  for (auto some = take->read(); !some.empty(); some = take->read()) {
    records.insert(records.end(), some.begin(), some.end());
  }
  return {take->header(), records};
}

Lines without_repeats(Lines lines) {
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("repeat "); });
  return lines;
}

}  // namespace retap::test
