#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "script/script.hpp"

namespace retap::inline script {

/// Follows a test's `wait` lines, and the frames that it names, through one run. That gives its
/// anchored times their meaning.
class Waits {
 public:
  /// `test` must outlive this.
  explicit Waits(const ScriptTest& test);

  void add(const TraceFrame& frame);

  /// `kNever` while its anchor has not come.
  [[nodiscard]] Micros time_of(const Moment& moment) const;
  /// The same for an end of a period. There a frame stands for all that it saw, which begins just
  /// after the frame before.
  [[nodiscard]] Micros edge_of(const Moment& moment) const;
  [[nodiscard]] bool holds(const Period& period, Micros time) const;

  /// Whether an event may still come in time.
  [[nodiscard]] bool pending() const { return overdue_ == nullptr && first_unmet() != nullptr; }
  [[nodiscard]] const TimedLine* first_unmet() const;
  /// If that waits for a value: what it last was.
  [[nodiscard]] std::optional<Value> unmet_value() const;

  /// When the last event that was waited for came, if one has.
  [[nodiscard]] std::optional<Micros> latest() const { return latest_; }

  /// The anchors that have come, in that order.
  [[nodiscard]] std::span<const Anchor> met() const { return met_; }

 private:
  struct Watch {
    const TimedLine* line;
    const WaitStep* wait;
    EventId event = EventId::none;
    Micros time = kNever;
    std::optional<Value> value{};  ///< as it was last seen
  };

  struct FrameTimes {
    Micros edge = kNever;
    Micros time = kNever;
  };

  [[nodiscard]] const Watch* find(std::string_view name) const;
  void note_anchor(Anchor anchor);
  bool look(Watch& watch, const TraceFrame& frame);
  bool holds_in(const TraceFrame& frame, Micros start, Watch& watch) const;

  // A frame costs only as much as the waits that are under way in it.
  std::vector<Watch> watches_;
  std::map<std::string_view, std::size_t> by_name_;
  std::multimap<Micros, std::size_t> upcoming_;  ///< by when they begin
  std::set<std::size_t> under_way_;
  std::size_t first_unmet_ = 0;
  std::multimap<Anchor, std::size_t> followers_;             ///< the waits that begin at an anchor
  std::map<std::int64_t, FrameTimes> frames_;                ///< those that the test names
  std::map<std::string_view, std::optional<Value>> values_;  ///< those that are waited for
  std::optional<Micros> frame_before_;
  std::vector<Anchor> met_;
  const Watch* overdue_ = nullptr;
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
    const auto release_after = [&](const Anchor& anchor) {
      const auto due = by_anchor_.extract(anchor);
      if (due.empty()) return;
      for (const auto& [offset, item] : due.mapped())
        take(waits.edge_of({offset, due.key()}), item);
    };
    if (by_anchor_.empty()) return;
    if (by_anchor_.begin()->first.empty()) release_after({});
    for (; released_ < waits.met().size(); ++released_) release_after(waits.met()[released_]);
  }

 private:
  std::map<Anchor, std::vector<std::pair<Micros, Item>>> by_anchor_;
  std::size_t released_ = 0;
};

}  // namespace retap::inline script
