#pragma once

#include <map>
#include <optional>

#include "model/record.hpp"
#include "retap/sample.hpp"

namespace retap {

/// Lets text name a declared channel by its control, as in `press pad.a`. The first channel that
/// reads as a control stands for it.
class ControlChannels {
 public:
  /// Takes in the channels that are new in `header`.
  void update(const TakeHeader& header);

  [[nodiscard]] bool has(DeviceId device, Control control) const {
    return channels_.contains({device, control});
  }

  /// Empty unless the sample is a value or a repeat of a control that has a channel.
  [[nodiscard]] std::optional<Record> record_of(const TakeHeader& header,
                                                const Sample& sample) const;

 private:
  std::map<std::pair<DeviceId, Control>, std::uint32_t> channels_;
  std::uint32_t known_ = 0;
};

}  // namespace retap
