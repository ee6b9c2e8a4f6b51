#include "playback/held_input.hpp"

#include <algorithm>

#include "model/held_state.hpp"

namespace retap {

void HeldInput::note(const Sample& sample) {
  switch (sample.kind) {
    case SampleKind::value:
      if (sample.value == Fixed{} || control_type(sample.control) == ControlType::relative) {
        controls_.erase({sample.device, sample.control});
      } else {
        controls_[{sample.device, sample.control}] = sample;
      }
      break;
    case SampleKind::present:
    case SampleKind::plug:
      plugs_.push_back(sample);
      repeats_plugs_ |=
          sample.kind == SampleKind::plug && comes_out_of_turn(sample.device, devices_);
      if (std::ranges::count(devices_, sample.device) == 0) devices_.push_back(sample.device);
      break;
    case SampleKind::unplug:
      plugs_.push_back(sample);
      std::erase(devices_, sample.device);
      [[fallthrough]];
    case SampleKind::gap:
      std::erase_if(controls_,
                    [&](const auto& held) { return held.second.device == sample.device; });
      break;
    case SampleKind::blur:
    case SampleKind::focus:
      focused_ = sample.kind == SampleKind::focus;
      std::erase_if(controls_, [](const auto& held) {
        return control_type(held.second.control) == ControlType::button;
      });
      break;
    case SampleKind::repeat:
    case SampleKind::battery:
      break;
  }
}

std::vector<Sample> HeldInput::take_hold() const {
  const bool may_return_out_of_turn = std::ranges::any_of(plugs_, [&](const Sample& plug) {
    return plug.kind == SampleKind::unplug && comes_out_of_turn(plug.device, devices_);
  });
  std::vector<Sample> samples;
  if (repeats_plugs_ || may_return_out_of_turn) {
    samples = plugs_;
  } else {
    samples.reserve(devices_.size() + controls_.size() + 1);
    for (const DeviceId device : devices_) {
      samples.push_back({.device = device, .kind = SampleKind::present});
    }
  }
  if (!focused_) samples.push_back({.kind = SampleKind::blur});
  for (const auto& [key, sample] : controls_) samples.push_back(sample);
  return samples;
}

std::vector<Sample> HeldInput::let_go() const {
  std::vector<Sample> samples;
  samples.reserve(controls_.size() + 1);
  for (const auto& [key, held] : controls_) {
    samples.push_back({.control = held.control, .device = held.device});
  }
  if (!focused_) samples.push_back({.kind = SampleKind::focus});
  return samples;
}

}  // namespace retap
