#pragma once

#include <vector>

#include "model/record.hpp"
#include "retap/sample.hpp"

namespace retap {

/// Turns a take's raw records into the core's normalised samples.
class SampleDecoder {
 public:
  /// Appends what holds at time 0: the devices that are there, and the controls not at 0.
  void start(const TakeHeader& header, std::vector<Sample>& samples);

  /// Appends the record's samples: none for a frame mark, two where a hat flips.
  void decode(const TakeHeader& header, const Record& record, std::vector<Sample>& samples);
};

/// The record that decodes to this sample. Adds to `header` the device and the channel that it
/// needs, in millionths. A `present` sample only adds its device, and gives no record.
class SampleEncoder {
 public:
  std::optional<Record> encode(TakeHeader& header, const Sample& sample);
};

}  // namespace retap
