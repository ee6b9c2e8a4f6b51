#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "script/script.hpp"

namespace retap::inline script {

/// Follows a test's `wait` lines through one run, and so gives its anchored times their meaning.
class Waits {
 public:
  /// `test` must outlive this.
  explicit Waits(const ScriptTest& test);

  void add(const TraceFrame& frame);

  /// `kNever` while its anchor's event has not come.
  [[nodiscard]] Micros time_of(const Moment& moment) const;
  [[nodiscard]] bool holds(const Period& period, Micros time) const;

  /// Whether an event may still come in time.
  [[nodiscard]] bool pending() const { return overdue_ == nullptr && first_unmet() != nullptr; }
  [[nodiscard]] const TimedLine* first_unmet() const;

  /// When the last event that was waited for came, if one has.
  [[nodiscard]] std::optional<Micros> latest() const { return latest_; }

  /// The names of the waits that have been met, in that order.
  [[nodiscard]] std::span<const std::string_view> met() const { return met_; }

 private:
  struct Watch {
    const TimedLine* line;
    const WaitStep* wait;
    EventId event = EventId::none;
    Micros time = kNever;
    std::vector<std::size_t> followers{};  ///< the waits that begin when this one is met
  };

  [[nodiscard]] const Watch* find(std::string_view name) const;
  bool look(Watch& watch, const TraceFrame& frame);

  // A frame costs only as much as the waits that are under way in it.
  std::vector<Watch> watches_;
  std::map<std::string_view, std::size_t> by_name_;
  std::multimap<Micros, std::size_t> upcoming_;  ///< by when they begin
  std::set<std::size_t> under_way_;
  std::size_t first_unmet_ = 0;
  std::vector<std::string_view> met_;
  const TimedLine* overdue_ = nullptr;
  std::optional<Micros> latest_;
};

/// Things that are due at moments of a run, handed out as their waits give them a time.
template <typename Item>
class MomentQueue {
 public:
  void add(const Moment& moment, Item item) {
    by_anchor_[moment.anchor].emplace_back(moment.offset, std::move(item));
  }

  /// Calls `take(time, item)` for each whose time has become known since the last call.
  template <typename Take>
  void release(const Waits& waits, const Take& take) {
    const auto release_after = [&](std::string_view anchor) {
      const auto due = by_anchor_.extract(std::string(anchor));
      if (due.empty()) return;
      for (const auto& [offset, item] : due.mapped())
        take(waits.time_of({offset, due.key()}), item);
    };
    if (by_anchor_.empty()) return;
    if (by_anchor_.begin()->first.empty()) release_after("");
    for (; released_ < waits.met().size(); ++released_) release_after(waits.met()[released_]);
  }

 private:
  std::map<std::string, std::vector<std::pair<Micros, Item>>> by_anchor_;
  std::size_t released_ = 0;
};

}  // namespace retap::inline script
