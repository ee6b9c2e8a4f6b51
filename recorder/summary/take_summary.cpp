#include "summary/take_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "evdev/fingers.hpp"
#include "model/record.hpp"
#include "take/take_reader.hpp"

namespace retap::inline recorder {

void Summariser::write(const TakeHeader& header, std::span<const Record> records) {
  constexpr std::size_t kMostBookmarks = 1000;
  constexpr std::size_t kLongestNote = 1000;
  if (next_ != nullptr) next_->write(header, records);
  summary_.device_samples.resize(header.devices.size());
  for (const Record& record : records) {
    ++summary_.records[static_cast<std::size_t>(record.kind)];
    if (record.kind == RecordKind::value || record.kind == RecordKind::repeat) {
      count_sample(header.channels[record.index], record);
    } else if (record.kind == RecordKind::frame_values) {
      count_thumbnail(record.text);
    } else if (record.kind == RecordKind::bookmark && summary_.bookmarks.size() < kMostBookmarks) {
      summary_.bookmarks.push_back({record.time, std::string(record.text.substr(0, kLongestNote))});
    }
  }
}

void Summariser::count_sample(const Channel& channel, const Record& record) {
  if (repeats_touch(channel)) return;
  ++summary_.device_samples[channel.device];
  if (record.kind == RecordKind::repeat) return;
  if (channel.type == ChannelType::button) {
    ++(record.value != 0 ? summary_.presses : summary_.releases);
  } else {
    ++(channel.type == ChannelType::absolute ? summary_.axis_events : summary_.rel_events);
  }
}

void Summariser::count_thumbnail(std::string_view digest) {
  constexpr std::size_t kMostRenderers = 10;
  if (digest.find("\"thumbnail\"") == std::string_view::npos) return;  // to parse each is slow
  const Json json = Json::parse(digest);
  if (json.at("thumbnail").is_null()) return;
  ++summary_.thumbnails;
  const std::string* renderer = json.at("renderer").text();
  std::vector<std::string>& known = summary_.renderers;
  if (renderer != nullptr && known.size() < kMostRenderers &&
      std::ranges::count(known, *renderer) == 0) {
    known.push_back(*renderer);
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

// Reports.

namespace {

std::string summary_row(std::string_view name, std::string_view text) {
  return fmt::format("{:<12} {}\n", name, printable(text));
}

std::string play_rows(const PlayInfo& play) {
  std::string rows = summary_row("game", play.game);
  if (!play.build.empty()) rows += summary_row("build", play.build);
  rows += summary_row("seed", std::to_string(play.seed));
  if (play.start > Micros{0}) {
    rows += summary_row("begins", "at the checkpoint of " + format_time(play.start));
  }
  for (const auto& [name, value] : play.settings)
    rows += summary_row("setting", fmt::format("{}={}", name, value));
  return rows;
}

std::string device_row(const Device& device, std::uint64_t samples) {
  std::string text = device_name(device.id);
  if (!device.name.empty()) text += ' ' + quote(device.name);
  if (device.vendor != 0) text += " (" + vendor_and_product(device) + ")";
  return summary_row(
      "device", fmt::format("{}, {}", text, counted(static_cast<std::int64_t>(samples), "sample")));
}

Json summary_json(const TakeSummary& summary) {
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
            {"thumbnails", summary.thumbnails},
            {"renderers", summary.renderers},
            {"bookmarks", Json::array()},
            {"devices", Json::array()}};
  for (const Bookmark& bookmark : summary.bookmarks) {
    json["bookmarks"].push_back({{"t_us", bookmark.time.count()}, {"note", bookmark.note}});
  }
  for (std::size_t index = 0; index < header.devices.size(); ++index) {
    Json& device = json["devices"].push_back(json_of(header.devices[index]));
    device["samples"] = summary.device_samples[index];
    if (index < summary.health.size()) device["health"] = health_json(summary.health[index]);
  }
  if (header.play) json["play"] = json_of(*header.play);
  if (summary.damage) json["damage"] = summary.damage->cause();
  return json;
}

}  // namespace

std::string summary_line(const TakeSummary& summary) {
  return fmt::format(
      "{} from {} in {}", counted(static_cast<std::int64_t>(summary.samples()), "sample"),
      counted(std::ssize(summary.header.devices), "device"), format_time(summary.duration));
}

std::string thumbnail_words(const TakeSummary& summary) {
  return counted(summary.thumbnails, "thumbnail") + " of the game's picture";
}

std::string summary_table(const TakeSummary& summary) {
  const TakeHeader& header = summary.header;
  std::string table =
      summary_row("complete", summary.damage ? "no; this counts what is whole" : "yes");
  table += summary_row("source", header.source);
  table += summary_row("clock", format_time(header.clock_resolution));
  table += summary_row("duration", format_time(summary.duration));
  table += summary_row("samples", std::to_string(summary.samples()));
  table += summary_row("presses", std::to_string(summary.presses));
  table += summary_row("releases", std::to_string(summary.releases));
  for (const auto& [name, count] : {std::pair{"repeats", summary.count(RecordKind::repeat)},
                                    {"axis events", summary.axis_events},
                                    {"rel events", summary.rel_events},
                                    {"gaps", summary.count(RecordKind::gap)},
                                    {"frames", summary.count(RecordKind::frame)},
                                    {"checkpoints", summary.count(RecordKind::checkpoint)}}) {
    if (count > 0) table += summary_row(name, std::to_string(count));
  }
  if (header.play) table += play_rows(*header.play);
  if (summary.thumbnails > 0) table += summary_row("pictures", thumbnail_words(summary));
  for (const std::string& renderer : summary.renderers) table += summary_row("renderer", renderer);
  for (const Bookmark& bookmark : summary.bookmarks) {
    table += summary_row("bookmark", format_time(bookmark.time) + ' ' + bookmark.note);
  }
  for (std::size_t index = 0; index < header.devices.size(); ++index) {
    table += device_row(header.devices[index], summary.device_samples[index]);
    if (index >= summary.health.size()) continue;
    for (const std::string& line : health_lines(summary.health[index]))
      table += summary_row("", line);
  }
  return table;
}

Json json_of(const Device& device) {
  return {{"device", device_name(device.id)},
          {"name", device.name},
          {"bus", device.bus},
          {"vendor", device.vendor},
          {"product", device.product},
          {"version", device.version},
          {"there_from_start", device.there_from_start}};
}

Json json_of(const PlayInfo& play) {
  return {{"game", play.game},
          {"build", play.build},
          {"seed", play.seed},
          {"date", play.date},
          {"settings", play.settings}};
}

std::string format_summary_json(const TakeSummary& summary) {
  return summary_json(summary).ascii_line();
}

std::string format_salvage(const Salvage& salvage) {
  std::string lines;
  for (const LostSpan& span : salvage.lost) {
    lines += fmt::format("lost from {} to {}, which is marked as a gap\n", format_time(span.from),
                         format_time(span.to));
  }
  if (!salvage.had_end) {
    lines += fmt::format("the take had no end record, so anything after {} is lost\n",
                         format_time(salvage.duration));
  } else if (salvage.bytes_after_end > 0) {
    lines += fmt::format(
        "left out the {0} bytes after the take's end; if they are another take, `tail -c {0}` "
        "gives it\n",
        salvage.bytes_after_end);
  } else if (salvage.lost.empty()) {
    lines += "nothing was lost\n";
  }
  if (salvage.dropped_hashes > 0) {
    lines += "dropped the game's frame hashes after the gap, since a replay cannot match them\n";
  }
  return lines;
}

std::string format_salvage_json(const TakeSummary& written, const Salvage& salvage) {
  Json json = summary_json(written);
  json["had_end"] = salvage.had_end;
  json["dropped_hashes"] = salvage.dropped_hashes;
  json["bytes_after_end"] = salvage.bytes_after_end;
  json["lost"] = Json::array();
  for (const LostSpan& span : salvage.lost) {
    json["lost"].push_back({{"from_us", span.from.count()}, {"to_us", span.to.count()}});
  }
  return json.ascii_line();
}

}  // namespace retap::inline recorder
