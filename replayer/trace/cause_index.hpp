#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "trace/event.hpp"

namespace retap::inline trace {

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

/// An event, and where its causes lead.
struct IndexedEvent : TraceEvent {
  /// Its cause. A drop that the game gave none is put down to the latest press or action of its
  /// name.
  EventId origin = EventId::none;
  EventId press = EventId::none;  ///< a press is its own
  bool from_device = false;       ///< it is a device's event, or one of its origins is
  Micros at{};                    ///< its play time
  std::int64_t played_frame = 0;  ///< counted from the last sync point
};

/// What led to an event, or what came of it.
using Story = std::vector<TraceEvent>;

/// A run's events by id. Whatever follows causes, in either direction, asks one of these. It
/// forgets the oldest as frames are added, which keeps a long run in constant memory. What it gives
/// is valid until it next changes.
class CauseIndex {
 public:
  void add(const TraceFrame& frame);
  /// As `add`, but passes over a loading frame. Gives the frame's events.
  std::span<const IndexedEvent> add_played(const TraceFrame& frame);
  /// For an index of some of the events of another, which forgets none.
  void keep(IndexedEvent event);

  [[nodiscard]] auto begin() const { return events_.begin(); }
  [[nodiscard]] auto end() const { return events_.end(); }

  /// Null if it is unknown or forgotten.
  [[nodiscard]] const IndexedEvent* find(EventId id) const;

  /// From the first cause to the event itself, or only the last few of those.
  [[nodiscard]] Story causes_of(const TraceEvent& event, std::size_t most = SIZE_MAX) const;
  /// The event, and all that it led to.
  [[nodiscard]] Story effects_of(const TraceEvent& event) const;
  /// Null if the control was never let go.
  [[nodiscard]] const IndexedEvent* release_of(const TraceEvent& press) const;

  /// The nearest of the event's origins that `is_wanted` takes, down to `oldest`; or none.
  [[nodiscard]] EventId find_origin(const IndexedEvent& event, EventId oldest,
                                    const std::function<bool(EventId)>& is_wanted) const;

  /// The last of the events that `counts` takes, at a play time or up to `within` before; or null.
  [[nodiscard]] const IndexedEvent* latest(
      Micros at, Micros within, const std::function<bool(const TraceEvent&)>& counts) const;

  /// Whether the player had done anything before this event.
  [[nodiscard]] bool follows_input(EventId id) const {
    return first_input_ != EventId::none && first_input_ < id;
  }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::int64_t presses() const { return presses_; }
  [[nodiscard]] const PlayClock& clock() const { return clock_; }

 private:
  void tick(const TraceFrame& frame);
  void add(const TraceEvent& traced);
  [[nodiscard]] EventId dropped_by(const TraceEvent& drop) const;

  std::deque<IndexedEvent> events_;
  std::vector<IndexedEvent> of_last_frame_;
  std::map<std::string, EventId> latest_;  ///< of each control's presses and each action's starts
  EventId latest_without_action_ = EventId::none;
  Micros rival_press_ = -kNever;  ///< of another control, before that one
  EventId first_input_ = EventId::none;
  std::int64_t presses_ = 0;
  PlayClock clock_;
  std::int64_t frames_ = 0;
  std::int64_t played_frames_ = 0;
};

}  // namespace retap::inline trace
