#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/raw_state.hpp"
#include "model/sample_codec.hpp"

namespace retap::inline take {

/// The state of the input at a cut: the devices and their order, the focus and the held controls.
/// It follows what came before, and gives what leads a fresh core there without a press that the
/// whole input lacks. `trim`, `play … from` and a game that records itself all start this way.
///
/// **Devices.** Pads take players' slots in the order in which they come. While that is the order
/// of their numbers, it is enough to say which are there. Otherwise every plug and unplug is
/// repeated, so that each gets the slot that it had.
///
/// **Controls.** A button that is down is simply pressed again. An analog control has a past that
/// its value does not tell, so it is first put, by `stale` samples, at the places that still count:
///
///    1 |  ___focus              ______
///   .5 |      \___ cut         /      \          press
///      |                      /        \__ cut   release
///    0 |_________________   _/________________
///      held from before       held between its thresholds
///
/// Give it samples and ask for samples, or give it records and ask for records. Either way, the
/// controls come in the order of their presses.
///
/// **Commands.** Sorted by time behind the controls, with a stable sort, the earlier commands fall
/// between them as they did. Those times serve only that: each command moves the clock on a little,
/// so that what shares an instant keeps its order.
class CutState {
 public:
  struct EarlierCommand {
    Micros time;
    std::string text;
  };

  void add_command(Micros time, std::string_view text);
  /// Of a tag's commands, only the last, and the last before each press that is still held.
  const std::vector<EarlierCommand>& commands();

  /// False for a sample that the core would ignore, since its device is unplugged.
  bool add(const Sample& sample);
  /// For the devices and the focus. They come before the controls.
  [[nodiscard]] std::vector<Sample> device_samples() const;
  [[nodiscard]] std::vector<Sample> control_samples() const;
  /// The reverse: from this state to rest. Their times are not set.
  [[nodiscard]] std::vector<Sample> release_samples() const;

  void add(const TakeHeader& header, const Record& record);
  /// From the start that `header` describes to these devices and this focus, with nothing held.
  /// They do not keep the players' slots.
  std::vector<Record> device_records(const TakeHeader& header, Micros time);
  /// Instead changes `header` to start with these devices, and nothing held. Returns the plugs and
  /// unplugs that must be repeated at time 0. Ask for the controls first.
  std::vector<Record> move_start_to_cut(TakeHeader& header);
  std::vector<Record> control_records(const TakeHeader& header);
  /// For each record after the cut. Returns one that means the same without all that came before,
  /// or nothing if its device is unplugged.
  std::optional<Record> carry_over(const TakeHeader& header, Record record);

  [[nodiscard]] bool focused() const { return focused_; }

  /// Keeps memory from growing with each plug, for a caller that has no more use for
  /// `device_samples` or `move_start_to_cut`.
  void drop_plug_history();

 private:
  using Key = std::pair<DeviceId, Control>;
  /// A stick's x and y, or any other axis and nothing.
  using Position = std::array<Sample, 2>;

  struct Analog {
    void move(const Sample& sample);
    /// Takes in the position, which is whole once its report is.
    void settle();
    void add_history(std::vector<Sample>& samples) const;

    Position now{};
    bool unsettled = false;
    bool stale = false;  ///< of the current report
    Micros reported{};
    Micros since{};
    std::optional<Position> origin;  ///< where it was found, when focus returned or after a gap
    /// For x, y and the stick as a whole: where it was last past the usual `press`, if it has not
    /// been below the usual `release` since.
    std::array<std::optional<Position>, 3> pressed_at;
  };

  [[nodiscard]] bool would_be_out_of_order(DeviceId device) const;
  [[nodiscard]] bool must_repeat_plugs() const;
  void track_device(const Sample& sample);
  void track_new_devices(const TakeHeader& header);

  bool track_controls(Sample sample);
  void set_focus(bool focused);
  void release_all_of(DeviceId device);
  /// The buttons that are down and the axes that are off their rest.
  [[nodiscard]] std::vector<Sample> held_controls() const;
  /// What must come before those, with the same times.
  [[nodiscard]] std::vector<Sample> analog_history() const;

  void decode(const TakeHeader& header, const Record* record);

  std::vector<DeviceId> devices_;  ///< that are there, in the order in which they came
  std::vector<Sample> plugs_;      ///< all that made `devices_` what it is
  bool plugged_out_of_order_ = false;
  bool keeps_plugs_ = true;

  std::set<DeviceId> unplugged_;
  bool focused_ = true;
  std::map<Key, Sample> buttons_;
  std::map<Key, Analog> analogs_;  ///< by their first axis

  std::vector<EarlierCommand> commands_;
  std::size_t commands_kept_ = 0;  ///< when they were last thinned out
  Micros clock_lead_{};

  // Only for records.
  RawStateTracker raw_;
  SampleDecoder decoder_;
  std::vector<Sample> decoded_;
  std::size_t known_devices_ = 0;
  bool started_ = false;
};

}  // namespace retap::inline take
