#include "schedule/latch.hpp"

namespace retap {
namespace {

bool is_state(const Sample& sample) {
  return sample.kind == SampleKind::value && control_type(sample.control) != ControlType::relative;
}

Control other_axis_of_stick(Control control) {
  switch (control) {
    case Control::pad_leftx:
      return Control::pad_lefty;
    case Control::pad_lefty:
      return Control::pad_leftx;
    case Control::pad_rightx:
      return Control::pad_righty;
    case Control::pad_righty:
      return Control::pad_rightx;
    default:
      return Control::none;
  }
}

}  // namespace

void Latch::release(Micros time, std::vector<Sample>& samples) {
  for (Sample& sample : held_) {
    sample.late += time - sample.time;
    sample.time = time;
  }
  if (polled_) {
    release_polled(samples);
  } else {
    samples.insert(samples.end(), held_.begin(), held_.end());
  }
  held_.clear();
}

void Latch::release_polled(std::vector<Sample>& samples) {
  std::map<Key, const Sample*> last_change;
  for (const Sample& sample : held_) {
    if (is_state(sample)) last_change[{sample.device, sample.control}] = &sample;
  }
  for (const Sample& sample : held_) {
    samples.push_back(sample);
    if (!is_state(sample)) continue;
    // A poll reads a stick whole, so the axis that changed first waits for the other.
    const auto other = last_change.find({sample.device, other_axis_of_stick(sample.control)});
    const bool other_changed = other != last_change.end();
    if (last_change[{sample.device, sample.control}] != &sample ||
        (other_changed && other->second > &sample)) {
      samples.back().superseded = true;
    } else if (other_changed) {
      samples.push_back(*other->second);
      samples.back().late = sample.late;
    }
  }
}

bool Latch::shows(const Sample& sample) {
  if (!polled_) return true;
  if (sample.superseded || sample.kind == SampleKind::repeat) return false;
  if (sample.kind == SampleKind::blur) last_poll_.clear();
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    std::erase_if(last_poll_,
                  [&](const auto& entry) { return entry.first.first == sample.device; });
  }
  return !is_state(sample) ||
         std::exchange(last_poll_[{sample.device, sample.control}], sample.value) != sample.value;
}

}  // namespace retap
