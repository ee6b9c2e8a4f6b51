#pragma once

#include <vector>

#include "model/sample_codec.hpp"
#include "retap/input.hpp"
#include "run/device_pins.hpp"

namespace retap {

/// A core that follows a play's records, with no game and no trace.
class Follower final : private EventSink {
 public:
  /// `header` is of a game's take.
  explicit Follower(const TakeHeader& header);

  void add(const TakeHeader& header, const Record& record);

  /// Applies the samples of that instant, which the core holds back in case more of them follow.
  void settle(Micros time) { core_.run_to(time, *this); }

  [[nodiscard]] const Input& core() const { return core_; }

 private:
  Follower(const TakeHeader& header, const Bindings& bindings);

  void on_event(const InputEvent& /*event*/) override {}
  void feed_samples(const TakeHeader& header);

  Input core_;
  DevicePins pins_;
  SampleDecoder decoder_;
  std::vector<Sample> samples_;
};

}  // namespace retap
