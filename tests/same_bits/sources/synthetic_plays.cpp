#include "sources/synthetic_plays.hpp"

#include <algorithm>
#include <utility>

#include "retap/bindings_file.hpp"
#include "support/numbers.hpp"
#include "workload/workload.hpp"

namespace retap::test {
namespace {

/// Controls that move together: they rest, tremble or glide, and now and then jump.
class Wanderer {
 public:
  Wanderer(std::string_view name, std::int64_t reach, std::uint64_t seed)
      : control_(parse_control(name).value()), reach_(reach * Fixed::kOne), random_(seed) {}

  [[nodiscard]] DeviceId device() const { return control_.device; }

  void report(Micros time, ByteWriter& cues) {
    const bool turns = random_.next() % 150 == 0;
    if (turns) pace_ = kPaces.at(random_.next() % kPaces.size());
    for (int part = 0; part < control_.count; ++part) {
      const Control control = control_.parts.at(part);
      const std::int64_t before = values_.at(part);
      const std::int64_t value = values_.at(part) = next_value(control, before, turns);
      if (value == (control_type(control) == ControlType::relative ? 0 : before)) continue;
      const auto raw = static_cast<std::int32_t>(value * kRawReach / reach_);
      write_cue(
          cues,
          {{.time = time, .value{value}, .raw = raw, .control = control, .device = device()}});
    }
  }

 private:
  static constexpr std::int64_t kRawReach = 127;
  static constexpr std::array<std::int64_t, 4> kPaces{0, 1, 10, 100};  ///< thousandths of the reach

  std::int64_t within(std::int64_t most) {
    return static_cast<std::int64_t>(random_.next() % (2 * most + 1)) - most;
  }

  std::int64_t next_value(Control control, std::int64_t before, bool turns) {
    const ControlType type = control_type(control);
    if (type == ControlType::button) return turns ? Fixed::kOne - before : before;
    const std::int64_t step = within(reach_ * pace_ / 1000);
    if (type == ControlType::relative) return step / Fixed::kOne * Fixed::kOne;
    const std::int64_t least = control == Control::pad_righttrigger ? 0 : -reach_;
    return std::clamp(turns ? within(reach_) : before + step, least, reach_);
  }

  ControlRef control_;
  std::int64_t reach_;
  SplitMix64 random_;
  std::int64_t pace_ = kPaces.back();
  std::array<std::int64_t, 4> values_{};
};

std::vector<Wanderer> every_control() {
  std::vector<Wanderer> controls;
  for (const char* name :
       {"pad.lstick", "pad.rstick", "pad.righttrigger", "pad.x", "pad.y", "pointer.dots",
        "mouse.left", "joy2.button7", "key.q", "key.e", "key.w", "key.s"}) {
    controls.emplace_back(name, 1, controls.size());
  }
  for (const auto& [name, reach] :
       {std::pair{"pad.accel", 2}, {"pad.gyro", 2000}, {"mouse.move", 400}, {"mouse.wheely", 30}}) {
    controls.emplace_back(name, reach, controls.size());
  }
  return controls;
}

Cue command_cue(Micros time, std::string_view text) {
  return {{.time = time},
          std::make_shared<const PlacedCommand>(PlacedCommand{parse_command(text)})};
}

}  // namespace

Play workload_play(std::chrono::milliseconds length) {
  ByteWriter cues;
  write_cue(cues, {{.kind = SampleKind::present}});
  for (const PadChange& change : make_workload(length)) write_cue(cues, {to_sample(change)});
  return {.name = "workload W",
          .bindings = format_bindings(workload_bindings()),
          .runs = {{"60hz"}},
          .length = length,
          .cues = cues.bytes()};
}

Play every_control_play(std::string name, std::string bindings, std::chrono::milliseconds length) {
  // Off the filters' grid, so that reports fall on every part of a tick.
  constexpr Micros kReportGap{1'873};
  std::vector<Wanderer> controls = every_control();
  ByteWriter cues;
  for (const char* device : {"pad", "joy2", "key", "mouse", "pointer"}) {
    write_cue(cues, {{.device = parse_device(device).value(), .kind = SampleKind::present}});
  }
  const std::int64_t reports = length / kReportGap;
  for (std::int64_t report = 0; report < reports; ++report) {
    for (Wanderer& control : controls) control.report(report * kReportGap, cues);
    if (report == reports / 2) write_cue(cues, command_cue(report * kReportGap, "push driving"));
  }
  return {.name = std::move(name),
          .bindings = std::move(bindings),
          .runs = {{"59.94hz/latched", {1, 3}}, {"30hz/polled"}, {"vary(24hz,500hz,seed=7)"}},
          .length = length,
          .cues = cues.bytes()};
}

}  // namespace retap::test
