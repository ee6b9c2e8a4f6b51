#include "recording/live_input.hpp"

#include <algorithm>
#include <functional>

namespace retap {

LiveInput::LiveInput(LiveSource& source) : source_(&source) {
  header_.source = source.header().source;
  header_.clock_resolution = source.header().clock_resolution;
  adopt_new_devices();
  // Declared now, these are there at time 0 in the play and in its replays alike.
  for (const DeviceKind kind : {DeviceKind::key, DeviceKind::mouse}) {
    encoder_.encode(header_, {.device = {kind, 1}, .kind = SampleKind::present});
  }
}

void LiveInput::adopt_new_devices() { join_.update(source_->header(), header_, std::identity{}); }

void LiveInput::read_until(Micros time, Micros delivered, std::vector<Record>& records) {
  read_.clear();
  source_->read_until(*origin_ + time, read_);
  adopt_new_devices();
  for (Record record : read_) {
    record.time = std::max(record.time - *origin_, Micros{0});
    append(join_.joined(record), delivered, records);
  }
}

void LiveInput::capture(const Sample& sample, Micros delivered, std::vector<Record>& records) {
  const bool of_device = sample.kind != SampleKind::blur && sample.kind != SampleKind::focus;
  // A controller needs no focus, so retap may be reading the same one, and more finely.
  const bool is_controller =
      sample.device.kind == DeviceKind::pad || sample.device.kind == DeviceKind::joy;
  if (of_device && is_controller && lists_device(source_->header(), sample.device)) return;

  const auto add = [&](Sample added) {
    added.time = std::max(now() - added.late, Micros{0});
    added.late = Micros{0};
    if (const auto record = encoder_.encode(header_, added)) append(*record, delivered, records);
  };
  if (of_device && !lists_device(header_, sample.device)) {
    add({.device = sample.device, .kind = SampleKind::plug});
    if (sample.kind == SampleKind::plug) return;
  }
  add(sample);
}

void LiveInput::append(Record record, Micros delivered, std::vector<Record>& records) {
  last_ = std::max({last_, record.time, delivered + Micros{1}});
  record.late = last_ - record.time;
  record.time = last_;
  records.push_back(record);
}

}  // namespace retap
