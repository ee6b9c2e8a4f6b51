#pragma once

#include <optional>
#include <vector>

#include "contexts/contexts.hpp"
#include "devices/input_events.hpp"
#include "layout/layout.hpp"

namespace retap {

/// One player's tags: those that the game sets, and those that actions hold in their windows.
class Tags {
 public:
  explicit Tags(const Layout& layout)
      : tags_(layout.tag_ids.size()), actions_(layout.action_ids.size()) {}

  /// False if the game had already set it so.
  bool set(TagId tag, bool on);
  /// Restarts the action's windows. Its aftertouch is off until a required tag turns on again.
  void start(ActionId action, Micros now) { actions_[index_of(action)] = {now, ++changes_}; }
  void close_windows(ActionId action) { actions_[index_of(action)].windows_from.reset(); }

  /// Applies the calls above, and opens and closes the windows that are due.
  void update(const Layout& layout, Micros now);
  /// When a window next opens or closes.
  [[nodiscard]] Micros next_change() const { return next_change_; }

  [[nodiscard]] bool allow(const Layout& layout, ActionId action, Micros now) const;

 private:
  struct Tag {
    bool set = false;
    bool in_window = false;
    bool on = false;
    std::uint64_t turned_on = 0;  ///< by the count of `changes_`; 0 if never
    Micros turned_off{};
  };

  struct LastStart {
    std::optional<Micros> windows_from;
    std::uint64_t started = 0;  ///< by the count of `changes_`
  };

  std::vector<Tag> tags_;
  std::vector<LastStart> actions_;
  std::uint64_t changes_ = 0;  ///< orders starts and tags that share an instant
  Micros next_change_ = kNever;
};

/// A binding fires, and asks for its action.
struct Request {
  RouteId route = kNoId;
  EventId cause = EventId::none;
  ControlRef control;    ///< with the number of the device that was used
  bool instant = false;  ///< it starts and ends together
  EventId end_cause = EventId::none;
};

/// One player's button actions: which are down, their tags, and the buffer.
///
/// An action is down while any binding holds it: the first one starts it, and the last one ends or
/// cancels it. A request that the tags block waits in the buffer, if its action has one. There is
/// one place for each player, and a newer request replaces the older. The buffered request is tried
/// again whenever a tag changes or an action starts, until it expires.
class Actions {
 public:
  /// What every step needs to know, and where its events go.
  struct Env {
    const Layout& layout;
    const Contexts& contexts;
    const EventWriter& events;
  };

  explicit Actions(const Layout& layout);
  void extend(const Layout& layout) { held_actions_.resize(layout.routes.size(), ActionId::none); }

  [[nodiscard]] bool down(ActionId action) const { return holders_[index_of(action)] > 0; }
  /// The action that the binding holds down, if any.
  [[nodiscard]] ActionId held_action(RouteId route) const { return held_actions_[route]; }
  [[nodiscard]] const Request* buffered() const { return buffer_ ? &buffer_->request : nullptr; }
  [[nodiscard]] bool is_buffered(RouteId route) const {
    return buffer_ && buffer_->request.route == route;
  }

  /// Starts the action or buffers it. False, with no event, if neither can be done.
  bool start_or_buffer(const Request& request, const Env& env);
  /// Starts the action again, and first ends it if it is down. Nothing if its tags do not allow it.
  void repeat(const Request& request, const Env& env);
  /// The drop for a request that `start_or_buffer` refused.
  void drop_refused(const Request& request, const Env& env) const;
  void drop(DropReason reason, const Request& request, const Env& env) const;

  /// The binding's button is released.
  void release(RouteId route, EventId cause, const EventWriter& events);
  /// The binding no longer holds its action, which is cancelled unless another holds it.
  void cancel(RouteId route, EventId cause, const EventWriter& events);
  /// `to`, which holds no other action, takes over the one that `from` holds.
  void transfer(RouteId from, RouteId to);

  void move_buffered(RouteId to, bool still_held);
  void forget_buffered() { buffer_.reset(); }
  /// Whether an enabled action of the buffered binding could still start.
  [[nodiscard]] bool buffered_can_start(const Env& env) const;

  void set_tag(TagId tag, bool on, const Env& env);
  [[nodiscard]] Micros next_timer() const;
  void run_timers(const Env& env);

  /// Starts that switch a context, since the list was last cleared.
  BoundedList<Start>& switching_starts() { return switching_starts_; }

 private:
  struct Buffered {
    Request request;
    Micros requested{};
    Micros expires{};
  };

  [[nodiscard]] bool can_start(ActionId action, const Env& env) const;
  [[nodiscard]] ActionId action_for_drop(RouteId route, const Env& env) const;
  void start_or_join(ActionId action, const Request& request, const Env& env);
  void hold(ActionId action, const Request& request, const EventWriter& events);
  void start(ActionId action, const Request& request, const Env& env);
  void interrupt(ActionId action, EventId cause, const EventWriter& events);
  void stop_holding(RouteId route, EventKind kind, EventId cause, const EventWriter& events);
  void start_buffered(const Env& env);

  Tags tags_;
  std::vector<int> holders_;            ///< by action
  std::vector<ActionId> held_actions_;  ///< by binding
  std::optional<Buffered> buffer_;
  BoundedList<Start> switching_starts_;
};

}  // namespace retap
