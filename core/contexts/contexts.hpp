#pragma once

#include <cassert>
#include <span>
#include <vector>

#include "layout/layout.hpp"
#include "support/bounded_list.hpp"

namespace retap {

/// Presses are numbered in their order, for each player. 0 is a latched button: one that was
/// already down when its device, the focus or its binding arrived.
using PressSerial = std::uint64_t;

/// Whether a control gets through to a binding. Ordered from worst to best.
enum class Access : std::uint8_t { absent, shadowed, disabled, live };

struct Start {
  ActionId action = ActionId::none;
  EventId event = EventId::none;
};

/// One player's context stack and what is disabled, and so which bindings are live.
///
///   menu     binds pad.a          A binding is live if its context is on the stack, no context
///   vehicle  opaque               above it is opaque or consumes its control, and neither its
///   on_foot  all shadowed         control nor all of its actions are disabled.
///
/// A binding with modifiers consumes nothing here, since it has its controls only while they are
/// down. modifiers.hpp has that rule.
///
/// Changes take effect at the next `update`, which works this out once for every binding.
class Contexts {
 public:
  /// How many contexts can be pushed, and how many controls can be disabled at once.
  static constexpr std::size_t kMaxPushes = 64;
  static constexpr std::size_t kMaxDisabledControls = 128;

  explicit Contexts(const Layout& layout);

  // Each is false if it cannot be done.
  bool push(ContextId context);
  bool pop(ContextId context);
  /// `change` is 1 to disable and -1 to enable.
  bool change_all_disabled(int change);
  bool change_disabled(ActionId action, int change);
  bool change_disabled(const ControlRef& control, int change);

  /// Replaces the contexts that switch on these starts. Returns the last start that did so, if any.
  EventId apply_switches(const Layout& layout, std::span<const Start> starts);

  /// Bindings that become live will ignore presses before `next_press`.
  void update(const Layout& layout, PressSerial next_press);
  /// The binding is not live until the next `update`, which treats it as new.
  void invalidate(RouteId route) { routes_[route] = {}; }

  [[nodiscard]] const BoundedList<ContextId>& stack() const { return stack_; }
  /// The context's highest place on the stack, or -1.
  [[nodiscard]] int height(ContextId context) const { return heights_[context]; }
  [[nodiscard]] bool live(RouteId route) const { return routes_[route].live; }
  [[nodiscard]] bool was_live(RouteId route) const { return routes_[route].was_live; }
  /// An axis binding keeps working with those of its members that are live.
  [[nodiscard]] bool member_live(RouteId route, std::size_t member) const {
    return ((routes_[route].members >> member) & 1U) != 0;
  }
  [[nodiscard]] unsigned live_members(RouteId route) const { return routes_[route].members; }
  [[nodiscard]] bool enabled(ActionId action) const {
    return all_disabled_ == 0 && disabled_actions_[index_of(action)] == 0;
  }

  /// Whether the binding was live when that press came, and has been ever since.
  [[nodiscard]] bool accepts(RouteId route, PressSerial press) const {
    return live(route) && press >= routes_[route].since;
  }
  void inherit(RouteId from, RouteId to) {
    assert(was_live(from) && live(to));
    routes_[to].since = routes_[from].since;
  }

  /// `control` is that of one of its members. It is no better than that of the binding's modifiers.
  [[nodiscard]] Access access(const Layout& layout, RouteId route, const ControlRef& control) const;
  /// The access of its worst member.
  [[nodiscard]] Access access(const Layout& layout, RouteId route) const;

  /// Calls `visit(RouteId)` by context from the top of the stack, then in the file's order.
  template <typename Visit>
  void for_each_by_priority(const Layout& layout, std::span<const RouteId> routes,
                            Visit visit) const {
    for (int height = static_cast<int>(stack_.size()) - 1; height >= 0;) {
      int next = -1;
      for (const RouteId route : routes) {
        const int own = heights_[layout.routes[route].context];
        if (own == height) visit(route);
        if (own < height) next = std::max(next, own);
      }
      height = next;
    }
  }

 private:
  struct RouteState {
    bool live = false;
    bool was_live = false;  ///< before the last update
    unsigned members = 0;
    PressSerial since = 0;
  };

  struct DisabledControl {
    ControlRef control;
    std::int64_t count = 0;
  };

  void find_consumers(const Layout& layout);
  [[nodiscard]] Access own_access(const Layout& layout, RouteId route,
                                  const ControlRef& control) const;
  [[nodiscard]] bool has_enabled_action(const Route& route) const;
  [[nodiscard]] bool consumed_above(const Layout& layout, const ControlRef& control,
                                    int height) const;
  [[nodiscard]] bool is_disabled(const Layout& layout, const ControlRef& control) const;

  BoundedList<ContextId> stack_;  ///< bottom first
  std::vector<int> heights_;      ///< each context's highest place on the stack, or -1
  std::vector<int> consumed_at_;  ///< by control: the highest place that consumes it, or -1
  int lowest_visible_ = 0;
  std::int64_t all_disabled_ = 0;
  std::vector<std::int64_t> disabled_actions_;
  BoundedList<DisabledControl> disabled_controls_{kMaxDisabledControls};
  std::vector<RouteState> routes_;
};

}  // namespace retap
