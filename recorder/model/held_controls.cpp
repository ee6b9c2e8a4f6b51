#include "model/held_controls.hpp"

#include <algorithm>

#include "support/fixed_math.hpp"

namespace retap {
namespace {

// A take is cut with no bindings in hand, so these are the thresholds that bindings have by
// default.
constexpr Fixed kDefaultPress{500'000};

constexpr Fixed release_for(Fixed press) { return {press.millionths - press.millionths / 4}; }

bool is_stick_y(Control control) {
  return control == Control::pad_lefty || control == Control::pad_righty;
}

/// Whether neither axis is out on the same side in both.
bool point_opposite_ways(const std::array<Sample, 2>& a, const std::array<Sample, 2>& b) {
  return multiply(a[0].value, b[0].value) <= Fixed{} && multiply(a[1].value, b[1].value) <= Fixed{};
}

/// Of x, of y, and of both together.
std::array<Fixed, 3> deflections(const std::array<Sample, 2>& position) {
  const Fixed x = position[0].value;
  const Fixed y = position[1].value;
  return {magnitude(x), magnitude(y), length(x, y)};
}

}  // namespace

void HeldControls::Analog::move(const Sample& sample) {
  if (sample.time != reported || sample.stale != stale) settle();
  now[is_stick_y(sample.control) ? 1 : 0] = sample;
  reported = sample.time;
  stale = sample.stale;
  unsettled = true;
}

void HeldControls::Analog::settle() {
  if (!std::exchange(unsettled, false)) return;
  if (stale) origin = now;
  const std::array<Fixed, 3> sizes = deflections(now);
  // One that was found short of the default `press` may be past a binding's own, lower one.
  if (origin && (sizes[2] < release_for(std::min(deflections(*origin)[2], kDefaultPress)) ||
                 point_opposite_ways(*origin, now))) {
    origin.reset();
  }

  if (!pressed_at[2]) since = reported;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] >= kDefaultPress && !pressed_at[i]) since = reported;
    if (sizes[i] >= kDefaultPress) pressed_at[i] = now;
    if (sizes[i] < release_for(kDefaultPress)) pressed_at[i].reset();
  }
}

bool HeldControls::note(const Sample& sample) {
  switch (sample.kind) {
    case SampleKind::blur:
    case SampleKind::focus:
      set_focus(sample.kind == SampleKind::focus);
      return true;
    case SampleKind::present:
    case SampleKind::plug:
      unplugged_.erase(sample.device);
      return true;
    case SampleKind::unplug:
      forget(sample.device);
      return unplugged_.insert(sample.device).second;
    default:
      break;
  }
  if (unplugged_.contains(sample.device)) return false;
  if (sample.kind == SampleKind::gap) forget(sample.device);
  if (sample.kind != SampleKind::value) return true;

  const ControlType type = control_type(sample.control);
  if (type == ControlType::absolute) {
    const Control first = nth(sample.control, is_stick_y(sample.control) ? -1 : 0);
    analogs_[{sample.device, first}].move(sample);
  } else if (type == ControlType::button && sample.value != Fixed{}) {
    buttons_.try_emplace({sample.device, sample.control}, sample);
  } else {
    buttons_.erase({sample.device, sample.control});
  }
  return true;
}

void HeldControls::set_focus(bool focused) {
  if (std::exchange(focused_, focused) == focused) return;
  buttons_.clear();
  if (!focused) return;
  for (auto& [key, analog] : analogs_) {
    analog = {.now = analog.now, .unsettled = true, .stale = true, .reported = analog.reported};
    analog.settle();
  }
}

void HeldControls::forget(DeviceId device) {
  const auto is_its = [device](const auto& entry) { return entry.first.first == device; };
  std::erase_if(buttons_, is_its);
  std::erase_if(analogs_, is_its);
}

std::vector<Sample> HeldControls::held() const {
  std::vector<Sample> samples;
  samples.reserve(buttons_.size());
  for (const auto& [key, press] : buttons_) samples.push_back(press);
  for (auto [key, analog] : analogs_) {
    analog.settle();
    for (Sample axis : analog.now) {
      axis.time = analog.since;
      axis.stale = false;
      if (axis.value != Fixed{}) samples.push_back(axis);
    }
  }
  return samples;
}

std::vector<Sample> HeldControls::lead_in() const {
  std::vector<Sample> samples;
  for (const auto& entry : analogs_) {
    // A pointer's place is where the game's cursor goes, and no threshold waits for it.
    if (entry.first.first.kind == DeviceKind::pointer) continue;
    Analog analog = entry.second;
    analog.settle();
    if (!focused_) analog.origin.reset();
    const auto visit = [&](const Position& position, bool stale) {
      for (Sample axis : position) {
        axis.time = analog.since;
        axis.stale = stale;
        if (axis.control != Control::none) samples.push_back(axis);
      }
    };
    if (analog.origin) visit(*analog.origin, true);
    bool is_at_now = false;
    const std::array<Fixed, 3> sizes = deflections(analog.now);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (!analog.pressed_at[i] || sizes[i] >= kDefaultPress) continue;
      // What is past its threshold presses first, since afterwards it would count as stale too.
      if (!std::exchange(is_at_now, true)) visit(analog.now, false);
      visit(*analog.pressed_at[i], true);
      visit(analog.now, false);
    }
    if (analog.origin && !is_at_now) visit(analog.now, false);
  }
  return samples;
}

}  // namespace retap
