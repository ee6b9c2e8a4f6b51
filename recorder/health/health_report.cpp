#include "health/health_report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/quoting.hpp"

namespace retap {
namespace {

using HealthJson = nlohmann::ordered_json;

/// Never `-0`.
double rounded_to(double number, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(number * scale) / scale + 0.0;
}

std::string stick_place(const AxisHealth& axis, StickPoint point) {
  const double x = rounded_to(point[0], 3);
  return axis.axes == 1 ? fmt::format("{:.3f}", x)
                        : fmt::format("({:.3f}, {:.3f})", x, rounded_to(point[1], 3));
}

void add_axis_lines(const AxisHealth& axis, std::vector<std::string>& lines) {
  const std::string range =
      fmt::format("ranges from {} to {}", stick_place(axis, axis.range.lowest),
                  stick_place(axis, axis.range.highest));
  if (!axis.rest) {
    lines.push_back(fmt::format("{}: never rests near 0, {}", axis.control, range));
    return;
  }
  lines.push_back(fmt::format("{}: rests at {}, trembles by {:.4f}, {}", axis.control,
                              stick_place(axis, axis.rest->place), axis.rest->tremble, range));
  lines.push_back(fmt::format("{}: a dead zone that suits is inner = {:.2f}{}", axis.control,
                              axis.rest->dead_zone,
                              axis.outer ? fmt::format(", outer = {:.2f}", *axis.outer) : ""));
}

HealthJson point_json(const AxisHealth& axis, StickPoint point) {
  HealthJson parts;
  for (std::size_t i = 0; i < axis.axes; ++i) parts.push_back(rounded_to(point[i], 4));
  return parts;
}

HealthJson axis_json(const AxisHealth& axis) {
  const HealthJson unknown;
  return {{"control", axis.control},
          {"min", point_json(axis, axis.range.lowest)},
          {"max", point_json(axis, axis.range.highest)},
          {"rest", axis.rest ? point_json(axis, axis.rest->place) : unknown},
          {"tremble", axis.rest ? HealthJson(rounded_to(axis.rest->tremble, 4)) : unknown},
          {"deadzone_inner", axis.rest ? HealthJson(axis.rest->dead_zone) : unknown},
          {"deadzone_outer", axis.outer ? HealthJson(*axis.outer) : unknown}};
}

}  // namespace

std::vector<std::string> health_lines(const DeviceHealth& health) {
  std::vector<std::string> lines;
  lines.push_back(health.rate ? fmt::format("report rate: {:.0f} Hz, with {:.0f}us of jitter",
                                            1e6 / health.rate->period_us, health.rate->jitter_us)
                              : "report rate: too little movement to tell");
  lines.push_back(health.gaps == 0 ? "gaps: none"
                                   : fmt::format("gaps: {}, the first at {}", health.gaps,
                                                 format_time(health.first_gap)));
  for (const AxisHealth& axis : health.axes) add_axis_lines(axis, lines);
  if (health.bounces.empty() && health.presses > 0) lines.emplace_back("switch bounce: none");
  for (const Bounce& bounce : health.bounces) {
    lines.push_back(fmt::format("switch bounce: {} on {}, the first at {}, the shortest {} long",
                                bounce.count, printable(bounce.control), format_time(bounce.first),
                                format_time(bounce.shortest)));
  }
  return lines;
}

HealthJson health_json(const DeviceHealth& health) {
  HealthJson json{{"report_rate_hz", nullptr},
                  {"jitter_us", nullptr},
                  {"gaps", health.gaps},
                  {"axes", HealthJson::array()},
                  {"bounces", HealthJson::array()}};
  if (health.rate) {
    json["report_rate_hz"] = rounded_to(1e6 / health.rate->period_us, 1);
    json["jitter_us"] = rounded_to(health.rate->jitter_us, 1);
  }
  for (const AxisHealth& axis : health.axes) json["axes"].push_back(axis_json(axis));
  for (const Bounce& bounce : health.bounces) {
    json["bounces"].push_back({{"control", bounce.control},
                               {"count", bounce.count},
                               {"first_us", bounce.first.count()},
                               {"shortest_us", bounce.shortest.count()}});
  }
  return json;
}

}  // namespace retap
