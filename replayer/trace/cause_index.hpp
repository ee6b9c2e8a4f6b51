#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "retap/trace.hpp"

namespace retap {

/// An event, and where its causes lead.
struct IndexedEvent : TraceEvent {
  EventId press = EventId::none;  ///< a press is its own
  bool from_device = false;       ///< it is a device's event, or one of its causes is
};

/// A run's recent events by id, so that later ones can look up their causes. It forgets the oldest,
/// which keeps a long run in constant memory.
///
/// A drop that the game gave no cause is put down to the latest press or action of its name.
class CauseIndex {
 public:
  void add(const TraceFrame& frame);

  /// Null if it is unknown or forgotten. Valid until the next `add`.
  [[nodiscard]] const IndexedEvent* find(EventId id) const;

  /// Whether the player had done anything before this event.
  [[nodiscard]] bool follows_input(EventId id) const {
    return first_input_ != EventId::none && first_input_ < id;
  }

  [[nodiscard]] std::int64_t frames() const { return frames_; }

 private:
  void add(IndexedEvent event);
  [[nodiscard]] EventId dropped_by(const TraceEvent& drop) const;

  std::deque<IndexedEvent> events_;
  std::map<std::string, EventId> latest_;  ///< of each control's presses and each action's starts
  EventId latest_without_action_ = EventId::none;
  EventId first_input_ = EventId::none;
  std::int64_t frames_ = 0;
};

}  // namespace retap
