#pragma once

#include "retap/trace.hpp"

namespace retap {

/// Gives a moment of play the same time in every run, however long each took to load: the time
/// since the last sync point, plus a long stride for each sync point so far.
class PlayClock {
 public:
  void add(const TraceFrame& frame) {
    if (frame.loading) {
      loads_ += loading_ ? 0 : 1;
      shift_ = loads_ * kStride - frame.time;
    }
    loading_ = frame.loading;
  }

  [[nodiscard]] Micros play_time(Micros run_time) const { return run_time + shift_; }

 private:
  static constexpr Micros kStride{Micros::rep{1} << 42};

  Micros shift_{};
  std::int64_t loads_ = 0;
  bool loading_ = false;
};

}  // namespace retap
