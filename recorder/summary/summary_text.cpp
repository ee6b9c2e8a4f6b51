#include <fmt/core.h>

#include "base/quoting.hpp"
#include "health/health_report.hpp"
#include "summary/take_summary.hpp"

namespace retap {
namespace {

std::string with_noun(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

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
  if (device.vendor != 0) text += fmt::format(" ({:04x}:{:04x})", device.vendor, device.product);
  return summary_row("device", fmt::format("{}, {}", text, with_noun(samples, "sample")));
}

}  // namespace

std::string summary_line(const TakeSummary& summary) {
  return fmt::format("{} from {} in {}", with_noun(summary.samples(), "sample"),
                     with_noun(summary.header.devices.size(), "device"),
                     format_time(summary.duration));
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

}  // namespace retap
