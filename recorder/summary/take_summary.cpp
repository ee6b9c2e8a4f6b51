#include "summary/take_summary.hpp"

#include "model/record.hpp"
#include "take/salvage.hpp"
#include "take/take_reader.hpp"

namespace retap {

void Summariser::write(const TakeHeader& header, std::span<const Record> records) {
  constexpr std::size_t kMostBookmarks = 1000;
  constexpr std::size_t kLongestNote = 1000;
  if (next_ != nullptr) next_->write(header, records);
  summary_.device_samples.resize(header.devices.size());
  for (const Record& record : records) {
    ++summary_.records[static_cast<std::size_t>(record.kind)];
    if (record.kind == RecordKind::value || record.kind == RecordKind::repeat) {
      count_sample(header.channels[record.index], record);
    } else if (record.kind == RecordKind::bookmark && summary_.bookmarks.size() < kMostBookmarks) {
      summary_.bookmarks.push_back({record.time, std::string(record.text.substr(0, kLongestNote))});
    }
  }
}

void Summariser::count_sample(const Channel& channel, const Record& record) {
  ++summary_.device_samples[channel.device];
  if (record.kind == RecordKind::repeat) return;
  if (channel.type == ChannelType::button) {
    ++(record.value != 0 ? summary_.presses : summary_.releases);
  } else {
    ++(channel.type == ChannelType::absolute ? summary_.axis_events : summary_.rel_events);
  }
}

void Summariser::finish(const TakeHeader& header, Micros end_time) {
  if (next_ != nullptr) next_->finish(header, end_time);
  summary_.header = header;
  summary_.duration = end_time;
  summary_.device_samples.resize(header.devices.size());
}

TakeSummary summarise(const std::string& path, const OpenOptions& options) {
  const auto measure = [](const auto& write_into) {
    HealthMeter health;
    Summariser summariser(&health);
    write_into(summariser);
    TakeSummary summary = summariser.summary();
    summary.health = health.devices();
    return summary;
  };
  try {
    return measure([&](RecordSink& sink) { copy_records(*open_input(path, options), sink); });
  } catch (const DamagedTake& damage) {
    TakeSummary summary = measure([&](RecordSink& sink) {
      try {
        salvage_take(path, sink);
      } catch (const Error&) {
        // Nothing is whole, and the damage is what to report.
      }
    });
    summary.damage = damage;
    return summary;
  }
}

}  // namespace retap
