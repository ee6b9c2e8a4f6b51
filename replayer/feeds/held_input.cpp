#include "feeds/held_input.hpp"

#include <algorithm>

#include "model/held_state.hpp"

namespace retap {

bool HeldInput::note(const Sample& sample) {
  if (!controls_.note(sample)) return false;
  if (sample.kind == SampleKind::present || sample.kind == SampleKind::plug) {
    plugs_.push_back(sample);
    repeats_plugs_ |= sample.kind == SampleKind::plug && comes_out_of_turn(sample.device, devices_);
    if (std::ranges::count(devices_, sample.device) == 0) devices_.push_back(sample.device);
  } else if (sample.kind == SampleKind::unplug) {
    plugs_.push_back(sample);
    std::erase(devices_, sample.device);
  }
  return true;
}

std::vector<Sample> HeldInput::devices() const {
  const bool may_return_out_of_turn = std::ranges::any_of(plugs_, [&](const Sample& plug) {
    return plug.kind == SampleKind::unplug && comes_out_of_turn(plug.device, devices_);
  });
  std::vector<Sample> samples;
  if (repeats_plugs_ || may_return_out_of_turn) {
    samples = plugs_;
  } else {
    samples.reserve(devices_.size() + 1);
    for (const DeviceId device : devices_) {
      samples.push_back({.device = device, .kind = SampleKind::present});
    }
  }
  if (!controls_.focused()) samples.push_back({.kind = SampleKind::blur});
  return samples;
}

std::vector<Sample> HeldInput::controls() const {
  std::vector<Sample> samples = controls_.lead_in();
  std::ranges::copy(controls_.held(), std::back_inserter(samples));
  std::ranges::stable_sort(samples, {}, &Sample::time);
  return samples;
}

std::vector<Sample> HeldInput::let_go() const {
  std::vector<Sample> samples = controls_.held();
  for (Sample& held : samples) held = {.control = held.control, .device = held.device};
  if (!controls_.focused()) samples.push_back({.kind = SampleKind::focus});
  return samples;
}

}  // namespace retap
