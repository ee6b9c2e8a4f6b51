#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "script/checks/check.hpp"
#include "script/event_pattern.hpp"
#include "script/waits.hpp"
#include "trace/cause_index.hpp"
#include "trace/frame_digest.hpp"
#include "trace/pairing.hpp"

// What all the checks of a run would each have to keep, kept once. With it, a test of thousands of
// expectations costs their number plus the run's length, and not their product.
//
// Events are counted in segments. The run is cut at each time that an expectation names, so every
// period that one asks about is a row of whole segments, and memory follows the script's size.

namespace retap::inline script {

/// Finds the items whose patterns match an event, without trying them all.
template <typename Item>
class PatternMap {
 public:
  void add(const EventPattern& pattern, Item item) {
    (pattern.type.stage == EventStage::print ? printed_ : by_name_[pattern.name])
        .emplace_back(pattern, std::move(item));
  }

  template <typename Visit>
  void each_match(const TraceEvent& event, const Visit& visit) const {
    const auto named = by_name_.find(event.name);
    if (event.type.stage != EventStage::print && named == by_name_.end()) return;
    for (const auto& [pattern, item] :
         event.type.stage == EventStage::print ? printed_ : named->second) {
      if (pattern.matches(event)) visit(item);
    }
  }

 private:
  using Entries = std::vector<std::pair<EventPattern, Item>>;

  std::unordered_map<std::string, Entries> by_name_;
  Entries printed_;  ///< these match any part of a line
};

/// Keeps the event that best explains why another did not come: a drop of its name, else any drop,
/// else an input. Of equals, it keeps the nearest to the time at which the other was due.
class Clue {
 public:
  void consider(const TraceEvent& event, const EventPattern& missing, Micros due = {});

  [[nodiscard]] bool is_drop() const { return event_ && event_->type.stage == EventStage::drop; }
  [[nodiscard]] Focus focus(Micros otherwise = {}) const;
  /// `; there was drop:jump because expired at …`, or nothing if the clue is no drop.
  [[nodiscard]] std::string words() const;

 private:
  int strength_ = 0;
  std::optional<TraceEvent> event_;
};

/// Times or frame numbers, from `from` up to but not including `to`.
struct Span {
  std::int64_t from = INT64_MIN;
  std::int64_t to = INT64_MAX;
};

/// The occurrences of one kind of event. A span's ends must be among the cuts.
class Tally {
 public:
  /// Makes `first` good for that many, up to a limit.
  void keep_first(std::int64_t count);

  /// Several tallies may keep one event, so they share it.
  void add(std::int64_t segment, const std::shared_ptr<const TraceEvent>& event);

  /// After the last `add`.
  void sum_up();

  [[nodiscard]] std::int64_t count(Span span) const;
  [[nodiscard]] const TraceEvent* last(Span span) const;

  /// Up to `count`, and fewer where no more were kept.
  [[nodiscard]] std::vector<const TraceEvent*> first(Span span, std::int64_t count) const;

 private:
  struct Segment {
    std::int64_t count = 0;
    std::int64_t count_before = 0;
    std::vector<std::shared_ptr<const TraceEvent>> first;
    std::shared_ptr<const TraceEvent> last;
  };

  std::map<std::int64_t, Segment> segments_;  ///< by their starts; none is empty
  std::int64_t total_ = 0;
  std::int64_t kept_ = 1;
};

/// The occurrences of some events in order, but for those of loading frames.
struct EventSequence {
  struct Item {
    const std::string* name;  ///< in `names`
    std::int64_t frame;
    Micros time;
    EventId id;
  };

  std::vector<Item> items;
  std::set<std::string> names;
  std::uint64_t hash = kFnv1aStart;  ///< of the items' names
};

class RunHistory {
 public:
  /// It must outlive this, and see each frame first.
  explicit RunHistory(const Waits& waits) : waits_(&waits) {}

  // Before the first frame, each check says what it will ask for. References last as this does.

  /// `reason` narrows a drop, unless it is empty. `by_frame`: its spans are of frame numbers.
  Tally& tally(const EventPattern& event, const std::string& reason, bool by_frame);
  void cut_at(const Moment& moment) { coming_cuts_.add(moment, 0); }
  void cut_at_frame(std::int64_t frame) { frame_cuts_.insert(frame); }

  /// As the frame before the current one left it.
  const std::optional<Value>& value(const std::string& name) { return values_[name]; }

  /// It grows as the run goes on, and may outlive this.
  std::shared_ptr<const EventSequence> sequence(const std::vector<EventPattern>& events);
  /// What became of each `from` before which the conditions held. It is filled at `finish`.
  const Pairs& pairs(const EventPattern& from, const EventPattern& to,
                     const std::vector<Condition>& conditions);

  /// Before the checks see the frame, and after.
  void begin_frame(const TraceFrame& frame);
  void end_frame(const TraceFrame& frame);

  void finish();

  struct FrameEnd {
    std::int64_t index = 0;
    Micros time{};
    std::optional<std::int64_t> step{};
  };

  /// The latest that has ended.
  [[nodiscard]] const std::optional<FrameEnd>& last_frame() const { return last_frame_; }
  [[nodiscard]] std::int64_t first_frame() const { return first_frame_; }
  [[nodiscard]] bool has_frame_in(Span times) const;
  [[nodiscard]] bool has_input_before(std::int64_t cut) const {
    return inputs_.count({.to = cut}) > 0;
  }

  /// Why `missing` did not come within these times, nearest to `due`, which is 0 or a cut.
  [[nodiscard]] Clue clue(const EventPattern& missing, Span times, Micros due) const;

 private:
  struct Counter {
    Tally* tally;
    std::string reason;
    bool by_frame;
  };

  struct SharedPairing {
    Pairing pairing;
    std::vector<Condition> conditions;
    EventId last = EventId::none;  ///< an event may match it in two ways, and comes once
    Pairs result{};
  };

  void count(const TraceEvent& event);
  void extend_sequences(const TraceFrame& frame);
  [[nodiscard]] bool held(const Condition& condition) const;
  void pair_up(const TraceFrame& frame);

  const Waits* waits_;
  MomentQueue<int> coming_cuts_;
  std::set<std::int64_t> time_cuts_{INT64_MIN, 0};
  std::set<std::int64_t> frame_cuts_{INT64_MIN};

  std::map<std::tuple<std::string, std::string, std::string, bool>, Tally> tallies_;
  PatternMap<Counter> counters_;
  Tally inputs_;
  Tally drops_;
  std::map<std::string, Tally, std::less<>> drops_by_name_;
  std::set<std::int64_t> segments_with_frames_;

  std::unordered_map<std::string, std::optional<Value>> values_;
  std::map<std::string, std::shared_ptr<EventSequence>> sequences_;
  PatternMap<EventSequence*> sequences_by_event_;
  CauseIndex causes_;
  std::map<std::tuple<std::string, std::string, std::string>, SharedPairing> pairings_;
  PatternMap<SharedPairing*> pairings_by_event_;
  std::int64_t first_frame_ = 0;
  std::optional<FrameEnd> last_frame_;
};

}  // namespace retap::inline script
