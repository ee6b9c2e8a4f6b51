#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "retap/input.hpp"
#include "run/feed.hpp"
#include "run/game_inbox.hpp"
#include "schedule/latch.hpp"

namespace retap {

/// Moves a feed's cues through the sampler into the core, and stops the core at the run's end.
class CoreDriver final : private EventSink {
 public:
  /// Raw samples go to `inbox`, unless it is null.
  CoreDriver(const Bindings& bindings, Sampler sampler, std::optional<Micros> length,
             GameInbox* inbox);

  /// `watch`, which may be empty, sees each sample as it leaves the feed.
  void watch_samples(std::function<void(const Sample&)> watch) { watch_ = std::move(watch); }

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
  void obey(const PlacedCommand& placed, Micros time);

  Input core_;
  std::optional<Latch> latch_;
  GameInbox* inbox_;
  std::function<void(const Sample&)> watch_;
  std::optional<Micros> end_;
  Micros time_{};
  std::vector<Sample> batch_;
  std::vector<InputEvent> events_;
};

}  // namespace retap
