#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "retap/input.hpp"
#include "retap/sample.hpp"
#include "run/feed.hpp"
#include "run/game_inbox.hpp"
#include "run/rate.hpp"

namespace retap::inline run {

/// Holds samples back until a frame, as the samplers `latched` and `polled` do.
class Latch {
 public:
  /// `starts_at_rest`: else the first poll of each axis shows it, whatever its value.
  Latch(Sampler sampler, bool starts_at_rest)
      : polled_(sampler == Sampler::polled), starts_at_rest_(starts_at_rest) {}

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
  bool starts_at_rest_;
  std::vector<Sample> held_;
  std::map<Key, Fixed> last_poll_;
};

/// Moves a feed's cues through the sampler into the core, and stops the core at the run's end.
class CoreDriver final : private EventSink {
 public:
  /// Raw samples go to `inbox`, unless it is null.
  CoreDriver(Input core, Sampler sampler, std::optional<Micros> length, GameInbox* inbox);

  /// `watch`, which may be empty, sees each sample as it leaves the feed.
  void watch_samples(std::function<void(const Sample&)> watch) { watch_ = std::move(watch); }

  /// Between frames. With no length, the feed decides the end.
  void set_sampler(Sampler sampler);
  void set_end(std::optional<Micros> length) { end_ = length; }

  enum class Stop : std::uint8_t {
    step,        ///< short of the frame's time: the sampler lets nothing through
    frame,       ///< the frame's time: the once-a-frame filters tick
    after_frame  ///< later, in a game that sleeps within its frame
  };

  /// Plays the samples up to and including `time`, and the commands before it.
  void play_until(Feed& feed, Micros time, Stop stop);

  /// These apply at the time that the core has reached.
  CommandResult command(const Command& command);
  void restart_filters();

  /// Where the core stops, once that is known.
  std::optional<Micros> end(Feed& feed);

  /// Hands over the core's events since the last call.
  template <typename Take>
  void drain_events(Take take) {
    for (const InputEvent& event : events_) take(event);
    events_.clear();
  }

  [[nodiscard]] bool holds_events() const { return !events_.empty(); }
  [[nodiscard]] Micros time() const { return time_; }
  [[nodiscard]] Input& core() { return core_; }

 private:
  void on_event(const InputEvent& event) override { events_.push_back(event); }
  void take_samples(Feed& feed, const Sample& next, Micros last);
  void pass_on(std::span<const Sample> samples);
  void feed_core(std::span<const Sample> samples);
  void feed_batch();
  void apply_command(const PlacedCommand& placed, Micros time);

  Input core_;
  Sampler sampler_;
  std::optional<Latch> latch_;
  GameInbox* inbox_;
  std::function<void(const Sample&)> watch_;
  std::optional<Micros> end_;
  Micros time_{};
  std::vector<Sample> batch_;
  std::vector<InputEvent> events_;
};

}  // namespace retap::inline run
