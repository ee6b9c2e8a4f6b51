#pragma once

#include <vector>

#include "model/record.hpp"
#include "retap/fixed.hpp"

namespace retap {

/// What one record of a channel means to a person.
struct ControlReading {
  DeviceId device;
  Control control = Control::none;  ///< of a hat, the side that went down, or else up
  Fixed value;
  bool flips = false;  ///< a hat's other side went up as well
};

/// Follows a take's records, to know which side of a hat is let go.
class ControlReader {
 public:
  /// For a record that names a channel.
  ControlReading read(const TakeHeader& header, const Record& record);

 private:
  std::vector<int> sides_;
};

}  // namespace retap
