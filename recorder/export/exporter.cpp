#include "export/exporter.hpp"

#include <fmt/core.h>

#include <array>

namespace retap {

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

void Exporter::line(std::string_view text) {
  buffer_ += text;
  buffer_ += '\n';
}

void Exporter::leave_out(RecordKind kind) {
  static constexpr std::array<const char*, 16> kPlurals{
      "samples",        "repeats",      "plug changes",  "plug changes",
      "battery levels", "gaps",         "focus changes", "focus changes",
      "frame marks",    "frame hashes", "outputs",       "commands",
      "sync points",    "checkpoints",  "bookmarks",     "samples"};
  leave_out(kPlurals[static_cast<std::size_t>(kind)], 1);
}

}  // namespace retap
