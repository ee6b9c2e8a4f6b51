#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "model/record.hpp"
#include "model/scale.hpp"
#include "retap/sample.hpp"

namespace retap::inline take {

/// Turns a take's raw records into the core's normalised samples. A button that is held
/// at the start, or at a cut, is pressed there. One that is held across a gap stays up, and
/// an axis that comes back after a gap presses nothing.
class SampleDecoder {
 public:
  /// Appends what holds at time 0: the devices that are there, and the controls not at 0.
  void start(const TakeHeader& header, std::vector<Sample>& samples);

  /// Appends the record's samples: none for a frame mark, two where a hat flips.
  void decode(const TakeHeader& header, const Record& record, std::vector<Sample>& samples);

  /// A short cut: `decode` for the movements of known axes that `records` begins with, before the
  /// time `end`. Returns how many those are.
  std::size_t decode_axes(const TakeHeader& header, std::span<const Record> records, Micros end,
                          std::vector<Sample>& samples) const;

  /// Whether an axis that reads as buttons is out, so that going out again would press nothing.
  [[nodiscard]] bool is_out(std::uint32_t channel) const {
    return channel < channels_.size() && channels_[channel].side != 0;
  }

  /// Whether the record, if it came next, would tell of a control that is held from before.
  [[nodiscard]] bool is_stale(const Channel& channel, const Record& record) const {
    return record.kind == RecordKind::state &&
           (record.text == kStale ||
            (channel.device < devices_.size() && devices_[channel.device].had_gap));
  }

 private:
  struct DeviceState {
    bool opened = false;  ///< its channels' `rest` values have been given
    bool unplugged = false;
    bool had_gap = false;  ///< from then on, a `state` record presses no button
  };

  /// How a channel reads, worked out once.
  struct ChannelState {
    ChannelState(const Channel& channel, DeviceId owner);
    void read_axis(const Record& record, Sample& sample) const;

    AxisScale scale;
    std::int32_t centre;
    Control control;
    DeviceId device;
    bool inverted;
    bool in_millionths;  ///< so it has no units of a device
    bool reads_as_buttons;
    int side = 0;  ///< -1 while `negative` is down, 1 while `control` is
  };

  [[nodiscard]] bool knows_all_of(const TakeHeader& header) const {
    return channels_.size() == header.channels.size() && devices_.size() == header.devices.size();
  }
  void add_new_channels(const TakeHeader& header, Micros time, std::vector<Sample>& samples);
  void open(const TakeHeader& header, std::size_t index, Micros time, std::vector<Sample>& samples);
  void decode_value(const Channel& channel, const Record& record, std::vector<Sample>& samples);
  void decode_device(const TakeHeader& header, const Record& record, std::vector<Sample>& samples);

  std::vector<DeviceState> devices_;
  std::vector<ChannelState> channels_;
};

/// The record that decodes to this sample. Adds to `header` the device and the channel that it
/// needs, in millionths. A `present` sample only adds its device, and gives no record.
class SampleEncoder {
 public:
  std::optional<Record> encode(TakeHeader& header, const Sample& sample);

 private:
  std::uint32_t channel_for(TakeHeader& header, std::uint16_t device, const Sample& sample);

  std::map<std::tuple<std::uint16_t, Control, std::int32_t>, std::uint32_t> channels_;
};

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

}  // namespace retap::inline take
