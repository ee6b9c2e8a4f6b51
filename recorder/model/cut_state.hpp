#pragma once

#include <vector>

#include "model/held_controls.hpp"
#include "model/held_state.hpp"
#include "model/sample_codec.hpp"

namespace retap {

/// Follows the records before a cut, and gives those that the part after it must open with.
class CutState {
 public:
  void apply(const TakeHeader& header, const Record& record);

  /// The devices that are plugged in and the focus, with no control held.
  Held devices(const TakeHeader& header);

  /// `state` records for the controls, in the order of their presses and with those times.
  std::vector<Record> controls(const TakeHeader& header);

  /// `apply`, for a record after the cut. Returns one that means the same without all that came
  /// before, or nothing if its device is unplugged.
  std::optional<Record> carry_over(const TakeHeader& header, Record record);

 private:
  void follow(const TakeHeader& header, const Record* record);

  HeldTracker tracker_;
  SampleDecoder decoder_;
  HeldControls controls_;
  std::vector<Sample> samples_;
  bool started_ = false;
};

}  // namespace retap
