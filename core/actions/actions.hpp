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
  /// Spends the action's aftertouch, and runs its windows from the beginning.
  void start(ActionId action, Micros now) { actions_[index_of(action)] = {now, ++changes_}; }
  void close_windows(ActionId action) { actions_[index_of(action)].windows_from.reset(); }

  /// Turns tags on and off, as the calls above and the time ask.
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
  ControlRef control;    ///< on the very device
  bool instant = false;  ///< it starts and ends together
  EventId end_cause = EventId::none;
};

/// One player's button actions: which are down, their tags, and the buffer.
class Actions {
 public:
  /// What every step needs to know, and where its events go.
  struct Scene {
    const Layout& layout;
    const Reach& reach;
    const Instant& moment;
  };

  explicit Actions(const Layout& layout);
  void extend(const Layout& layout) { grips_.resize(layout.routes.size(), ActionId::none); }

  [[nodiscard]] bool down(ActionId action) const { return holders_[index_of(action)] > 0; }
  /// The action that the binding holds down, if any.
  [[nodiscard]] ActionId grip(RouteId route) const { return grips_[route]; }
  [[nodiscard]] const Request* buffered() const { return buffer_ ? &buffer_->request : nullptr; }

  /// Starts the action or buffers it. False, with no event, if neither can be done.
  bool ask(const Request& request, const Scene& scene);
  /// The drop for a request that `ask` refused.
  void refuse(const Request& request, const Scene& scene) const;
  void drop(DropReason reason, const Request& request, const Scene& scene) const;

  /// The binding's button is released.
  void let_go(RouteId route, EventId cause, const Instant& moment);
  /// The binding no longer holds its action, which is cancelled unless another holds it.
  void cancel(RouteId route, EventId cause, const Instant& moment);
  /// `to`, which holds nothing else, goes on with what `from` held.
  void hand_over(RouteId from, RouteId to);

  void move_buffered(RouteId to, bool still_held);
  void forget_buffered() { buffer_.reset(); }
  /// Whether an enabled action of the buffered binding could still start.
  [[nodiscard]] bool buffered_can_start(const Scene& scene) const;

  void set_tag(TagId tag, bool on, const Scene& scene);
  [[nodiscard]] Micros next_timer() const;
  void run_timers(const Scene& scene);

  /// Starts that switch a context, since the list was last cleared.
  BoundedList<Start>& switching_starts() { return switching_starts_; }

 private:
  struct Buffered {
    Request request;
    Micros asked{};
    Micros expires{};
  };

  [[nodiscard]] bool can_start(ActionId action, const Scene& scene) const;
  [[nodiscard]] ActionId named_in_drop(RouteId route, const Scene& scene) const;
  void take(ActionId action, const Request& request, const Scene& scene);
  void interrupt(ActionId action, EventId cause, const Instant& moment);
  void loosen(RouteId route, EventKind kind, EventId cause, const Instant& moment);
  void start_buffered(const Scene& scene);

  Tags tags_;
  std::vector<int> holders_;     ///< by action
  std::vector<ActionId> grips_;  ///< by binding
  std::optional<Buffered> buffer_;
  BoundedList<Start> switching_starts_;
};

}  // namespace retap
