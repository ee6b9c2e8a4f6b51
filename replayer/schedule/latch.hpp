#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "retap/sample.hpp"
#include "schedule/rate.hpp"

namespace retap {

/// Holds samples back until a frame, as the samplers `latched` and `polled` do.
class Latch {
 public:
  explicit Latch(Sampler sampler) : polled_(sampler == Sampler::polled) {}

  void hold(std::span<const Sample> samples) {
    held_.insert(held_.end(), samples.begin(), samples.end());
  }

  /// Appends the held samples, moved to `time`.
  void release(Micros time, std::vector<Sample>& samples);

  /// Whether a game that reads raw samples gets this one. Ask once for each released sample, in
  /// order: a poll shows only the controls that differ from the poll before.
  bool shows(const Sample& sample);

 private:
  using Key = std::pair<DeviceId, Control>;

  void release_polled(std::vector<Sample>& samples);

  bool polled_;
  std::vector<Sample> held_;
  std::map<Key, Fixed> last_poll_;
};

}  // namespace retap
