#include "summary/salvage_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "export/take_json.hpp"

namespace retap {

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
  nlohmann::ordered_json json = summary_json(written);
  json["had_end"] = salvage.had_end;
  json["dropped_hashes"] = salvage.dropped_hashes;
  json["bytes_after_end"] = salvage.bytes_after_end;
  json["lost"] = nlohmann::ordered_json::array();
  for (const LostSpan& span : salvage.lost) {
    json["lost"].push_back({{"from_us", span.from.count()}, {"to_us", span.to.count()}});
  }
  return ascii_json(json) + '\n';
}

}  // namespace retap
