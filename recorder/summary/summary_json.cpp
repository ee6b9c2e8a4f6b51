#include <nlohmann/json.hpp>

#include "export/take_json.hpp"
#include "health/health_report.hpp"
#include "summary/take_summary.hpp"

namespace retap {

nlohmann::ordered_json summary_json(const TakeSummary& summary) {
  using Json = nlohmann::ordered_json;
  const TakeHeader& header = summary.header;
  Json json{{"complete", !summary.damage},
            {"source", header.source},
            {"clock_resolution_us", header.clock_resolution.count()},
            {"duration_us", summary.duration.count()},
            {"samples", summary.samples()},
            {"presses", summary.presses},
            {"releases", summary.releases},
            {"repeats", summary.count(RecordKind::repeat)},
            {"axis_events", summary.axis_events},
            {"rel_events", summary.rel_events},
            {"gaps", summary.count(RecordKind::gap)},
            {"frames", summary.count(RecordKind::frame)},
            {"checkpoints", summary.count(RecordKind::checkpoint)},
            {"bookmarks", Json::array()},
            {"devices", Json::array()}};
  for (const Bookmark& bookmark : summary.bookmarks) {
    json["bookmarks"].push_back({{"t_us", bookmark.time.count()}, {"note", bookmark.note}});
  }
  for (std::size_t index = 0; index < header.devices.size(); ++index) {
    Json& device = json["devices"].emplace_back(json_of(header.devices[index]));
    device["samples"] = summary.device_samples[index];
    if (index < summary.health.size()) device["health"] = health_json(summary.health[index]);
  }
  if (header.play) json["play"] = json_of(*header.play);
  if (summary.damage) json["damage"] = summary.damage->cause();
  return json;
}

std::string format_summary_json(const TakeSummary& summary) {
  return ascii_json(summary_json(summary)) + '\n';
}

}  // namespace retap
