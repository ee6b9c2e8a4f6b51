#pragma once

#include <optional>
#include <vector>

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

}  // namespace retap
