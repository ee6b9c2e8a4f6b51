#include "live/live_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/quoting.hpp"

namespace retap::inline recorder {

Micros capture(LiveSource& source, RecordSink& take, std::optional<Micros> duration,
               const CaptureProgress& progress) {
  // What waits here is lost to a kill, on top of the chunk that is open.
  constexpr Micros kBatch{5'000};
  const Micros limit = duration.value_or(kNever);

  std::vector<Record> records;
  Micros reached{};
  Micros last_record{};
  for (bool last = false; !last;) {
    // One more read after a stop keeps what was pressed just before it.
    const bool stopped = source.stopped();
    const Micros goal = std::min(source.now() + kBatch, limit);
    records.clear();
    source.read_until(goal, records);
    if (!records.empty()) last_record = records.back().time;
    reached = std::max(std::min(source.now(), limit), last_record);
    take.write(source.header(), records);
    progress(source.header(), records, reached);
    last = stopped || goal == limit;
  }
  take.finish(source.header(), reached);
  return reached;
}

std::string format_devices(const std::vector<ListedDevice>& devices) {
  if (devices.empty()) return "no devices found\n";
  std::string lines;
  for (const auto& [device, path, note] : devices) {
    std::string line = fmt::format("{:<8} {}  {}", device_name(device.id),
                                   vendor_and_product(device), quote(device.name));
    if (!path.empty()) line += "  " + path;
    if (!note.empty()) line += "  (" + note + ")";
    lines += printable(line) + '\n';
  }
  return lines;
}

std::string format_devices_json(const std::string& source,
                                const std::vector<ListedDevice>& devices) {
  Json list = Json::array();
  for (const auto& [device, path, note] : devices) {
    list.push_back({{"device", device_name(device.id)},
                    {"kind", device_name({device.id.kind})},
                    {"name", device.name},
                    {"id", vendor_and_product(device)},
                    {"path", path},
                    {"note", note}});
  }
  return Json{{"source", source}, {"devices", list}}.ascii_line();
}

}  // namespace retap::inline recorder
