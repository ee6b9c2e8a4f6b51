#include <algorithm>

#include "latency/latency_report.hpp"
#include "trace/json.hpp"

namespace retap {
namespace {

Json place_json(const std::optional<PressPlace>& press, int phases) {
  if (!press) return nullptr;
  return {{"t_us", press->time.count()}, {"phase", format_phase({press->phase, phases})}};
}

Json stage_json(const StageLatency& stage) {
  const DelaySummary summary = summarise(stage.delays);
  const Histogram histogram = make_histogram(stage.delays, summary.time.worst);
  return {{"event", stage.event},
          {"answered", stage.delays.size()},
          {"guessed", stage.guessed},
          {"frames_added", summary.frames_added},
          {"median_us", summary.time.median.count()},
          {"p95_us", summary.time.p95.count()},
          {"worst_us", summary.time.worst.count()},
          {"median_frames", summary.frames.median},
          {"p95_frames", summary.frames.p95},
          {"worst_frames", summary.frames.worst},
          {"histogram", {{"width_us", histogram.width.count()}, {"counts", histogram.counts}}}};
}

}  // namespace

std::string format_latency_json(const std::vector<RateLatency>& rates) {
  Json list = Json::array();
  for (const RateLatency& rate : rates) {
    Json controls = Json::array();
    for (const PressLatency& control : rate.controls) {
      Json stages = Json::array();
      for (const StageLatency& stage : control.stages) stages.push_back(stage_json(stage));
      controls.push_back({{"press", control.press},
                          {"presses", control.presses},
                          {"unanswered", control.unanswered},
                          {"first_unanswered", place_json(control.first_unanswered, rate.phases)},
                          {"drops", control.drops},
                          {"stages", stages}});
    }
    list.push_back({{"rate", format_rate(rate.rate)},
                    {"real_hz", rate.pace.hertz()},
                    {"phases", rate.phases},
                    {"controls", controls}});
  }
  return Json{{"rates", list}}.line();
}

}  // namespace retap
