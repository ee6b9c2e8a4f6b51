#include "analyses/compare/event_differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "analyses/compare/run_pair.hpp"
#include "analyses/outcomes/outcomes.hpp"
#include "script/event_pattern.hpp"
#include "trace/event.hpp"
#include "trace/format.hpp"

// Both runs stream through a line that holds the last `kLongestShift` of each. An event that joins
// a line takes the partner that waits for it in the other. One that leaves with no partner takes
// the nearest event of its name, if that is near enough.

namespace retap::inline analyses {
namespace {

/// One outcome, as each run has it. One of the two may be null.
struct EventMatch {
  std::shared_ptr<const IndexedEvent> in_reference{};
  std::shared_ptr<const IndexedEvent> in_run{};
  Micros slack{};  ///< `kFramesOfSlack` frames of the slower run, there

  [[nodiscard]] const IndexedEvent& either() const {
    return in_reference ? *in_reference : *in_run;
  }
  [[nodiscard]] bool in_both() const { return in_reference && in_run; }
};

/// An event's name, and the play time and name of its press.
using MatchKey = std::tuple<std::string, Micros, std::string>;

struct Queued {
  std::shared_ptr<const IndexedEvent> event;
  MatchKey key;
  std::shared_ptr<const IndexedEvent> partner{};
};

struct EventLine {
  explicit EventLine(const StoredRun& run) : reader(run) {}

  StoredRun::Reader reader;
  CauseIndex played;
  Micros read_until{-1};
  std::deque<Queued> queue;
  std::map<MatchKey, std::deque<Queued*>> waiting;

  [[nodiscard]] Micros front_at() const {
    return queue.empty() ? Micros::max() : queue.front().event->at;
  }

  void stop_waiting(const Queued& queued) {
    const auto same = waiting.find(queued.key);
    if (same == waiting.end()) return;
    const auto place = std::ranges::find(same->second, &queued);
    if (place != same->second.end()) same->second.erase(place);
    if (same->second.empty()) waiting.erase(same);
  }
};

class EventMatcher {
 public:
  EventMatcher(const RunPair& pair, Coverage& coverage)
      : pair_(pair),
        coverage_(coverage),
        window_(window_on(pair.reference, pair.run)),
        ours_(pair.reference),
        theirs_(pair.run) {}

  void match_all(const std::function<void(const EventMatch&)>& take) {
    for (bool more = true; more;) {
      EventLine& behind = ours_.read_until <= theirs_.read_until ? ours_ : theirs_;
      more = behind.read_until != Micros::max();
      if (more) read_frame(behind);
      const Micros settled = std::min(ours_.read_until, theirs_.read_until) - kLongestShift;
      while (std::min(ours_.front_at(), theirs_.front_at()) <= settled) {
        leave(ours_.front_at() <= theirs_.front_at() ? ours_ : theirs_, take);
      }
    }
  }

 private:
  EventLine& other_of(const EventLine& line) { return &line == &ours_ ? theirs_ : ours_; }

  void read_frame(EventLine& line) {
    const TraceFrame* frame = line.reader.next();
    if (frame == nullptr) {
      line.read_until = Micros::max();
      return;
    }
    std::vector<const IndexedEvent*> events;
    for (const IndexedEvent& event : line.played.add_played(*frame)) {
      if (is_compared(event)) events.push_back(&event);
    }
    std::ranges::sort(events, {},
                      [](const auto* event) { return std::pair(event->at, event->id); });
    for (const IndexedEvent* event : events) join(line, *event);
    line.read_until = line.played.clock().play_time(frame->time);
  }

  bool is_compared(const IndexedEvent& event) {
    if (is_from_device(event)) return false;
    const CommonGround& common = pair_.common;
    const std::string name = event.full_name();
    if (common.ignored.contains(name) || common.ignored.contains(event.stage + ":")) {
      coverage_.leave_out(common.ignored.contains(name) ? name : event.stage + ":", "by --ignore");
      return false;
    }
    if (!common.frames && event.type.stage == EventStage::present &&
        pair_.reference.marks_frames(event) && pair_.run.marks_frames(event)) {
      coverage_.leave_out(name, "it marks each frame");
      return false;
    }
    if (!common.frames && event.type.stage == EventStage::output) {
      coverage_.leave_out("the levels of " + name,
                          "they may follow a value, which no two rates read alike");
    }
    if (coverage_.events.size() < Coverage::kMostNames) coverage_.events.insert(name);
    coverage_.saw_outcome |=
        common.has_game
            ? is_from_game(event) && (event.from_device || event.at >= pair_.first_response())
            : event.detail != "unbound";
    return true;
  }

  void join(EventLine& line, const IndexedEvent& event) {
    const bool with_detail = pair_.common.frames || event.type.stage == EventStage::drop;
    Queued& queued = line.queue.emplace_back(Queued{std::make_shared<IndexedEvent>(event)});
    std::get<0>(queued.key) = with_detail ? format_event(event) : event.full_name();
    if (const IndexedEvent* press = line.played.find(event.press)) {
      std::get<1>(queued.key) = line.played.clock().play_time(press->time);
      std::get<2>(queued.key) = press->name;
    } else if (pair_.reference.stats_of(event).without_press !=
               pair_.run.stats_of(event).without_press) {
      return;  // only as many in each run are the same events wherever they lie
    }
    EventLine& other = other_of(line);
    if (const auto same = other.waiting.find(queued.key); same != other.waiting.end()) {
      pair_up(queued, *same->second.front(), other);
    } else {
      line.waiting[queued.key].push_back(&queued);
    }
  }

  static void pair_up(Queued& queued, Queued& partner, EventLine& partners_line) {
    queued.partner = partner.event;
    partner.partner = queued.event;
    partners_line.stop_waiting(partner);
  }

  void leave(EventLine& line, const std::function<void(const EventMatch&)>& take) {
    Queued& queued = line.queue.front();
    const Micros at = queued.event->at;
    window_.move_to(at);
    const Micros slack = window_.span_of_frames(at, kFramesOfSlack);
    if (!queued.partner) {
      line.stop_waiting(queued);
      for (Queued& near : other_of(line).queue) {
        if (near.event->at > at + slack) break;
        if (near.partner || std::get<0>(near.key) != std::get<0>(queued.key)) continue;
        pair_up(queued, near, other_of(line));
        break;
      }
    }
    if (&line == &ours_) {
      take({queued.event, queued.partner, slack});
    } else if (!queued.partner) {
      take({nullptr, queued.event, slack});
    }
    line.queue.pop_front();
  }

  const RunPair& pair_;
  Coverage& coverage_;
  PairWindow window_;
  EventLine ours_;
  EventLine theirs_;
};

/// Pairs the events of two runs: by the press that caused them, and else by their order or their
/// times. Gives the matches in the order of time. Input is no outcome, and has none.
void match_events(const RunPair& pair, Coverage& coverage,
                  const std::function<void(const EventMatch&)>& take) {
  EventMatcher(pair, coverage).match_all(take);
}

constexpr std::size_t kDifferingEventsKept = 10'000;
constexpr std::size_t kEffectsKept = 20;

std::string name_of(const TraceEvent& event) {
  return format_event_pattern({event.stage, event.name});
}

/// Whether `first` came before `second` for certain, and not just in the same frame or step.
bool is_earlier(const IndexedEvent& first, const IndexedEvent& second) {
  return first.at < second.at || (first.step && second.step && *first.step < *second.step);
}

class EventComparer {
 public:
  EventComparer(const RunPair& pair, Coverage& coverage) : pair_(pair), coverage_(coverage) {}

  void add(const EventMatch& match) {
    if (match.in_both()) {
      check_time(match);
      check_order(match);
    } else if (may_be_cut_off(match)) {
      coverage_.leave_out("the last " + name_of(match.either()),
                          "the other run may have ended before it came");
    } else {
      note(match.in_run == nullptr ? DifferenceKind::missing : DifferenceKind::extra, match, {});
    }
  }

  std::vector<Difference> take() { return std::move(differences_); }

 private:
  /// Its partner may have been about to come when the other run ended.
  [[nodiscard]] bool may_be_cut_off(const EventMatch& match) const {
    return match.either().at > pair_.horizon() - (pair_.common.frames ? Micros{0} : match.slack);
  }

  void check_time(const EventMatch& match) {
    const IndexedEvent& ours = *match.in_reference;
    const IndexedEvent& theirs = *match.in_run;
    const Micros shift = theirs.at - ours.at;
    const char* way =
        std::pair(shift, theirs.played_frame) > std::pair(Micros{0}, ours.played_frame) ? "later"
                                                                                        : "earlier";
    if (pair_.common.frames && pair_.common.samples) {
      const std::int64_t frames = theirs.played_frame - ours.played_frame;
      if (frames == 0) return;
      note(DifferenceKind::moved, match,
           fmt::format("{} {}", counted(std::abs(frames), "frame"), way));
    } else if (std::chrono::abs(shift) > match.slack) {
      note(DifferenceKind::moved, match,
           fmt::format("{} {}", format_time(std::chrono::abs(shift)), way));
    }
  }

  /// Within one stage and player. Events that no press caused may fall either way in one frame.
  void check_order(const EventMatch& match) {
    const IndexedEvent& event = *match.in_reference;
    if (closes_action(event) || event.type.stage == EventStage::drop) return;
    const EventMatch before = std::exchange(last_in_lane_[{event.stage, event.type.player}], match);
    if (!before.in_both() || before.in_run->id < match.in_run->id ||
        before.in_run->name == event.name || explained_[1].contains(event.id) ||
        explained_[1].contains(before.in_reference->id)) {
      return;
    }
    const bool pressed = event.press != EventId::none && before.in_run->press != EventId::none;
    if (pressed ||
        (is_earlier(*before.in_reference, event) && is_earlier(*match.in_run, *before.in_run))) {
      const std::string other = name_of(*before.in_run);
      note(DifferenceKind::order, match, fmt::format("before {}, not after it", other), other);
    }
  }

  void note(DifferenceKind kind, const EventMatch& match, std::string words,
            const std::string& other = {}) {
    const IndexedEvent& event = match.either();
    const bool in_reference = match.in_reference != nullptr;
    const std::string name = name_of(event);
    std::map<EventId, std::size_t>& explained = explained_[in_reference ? 1 : 0];
    std::map<EventId, EventId>& last_start = last_start_[in_reference ? 1 : 0];
    if (explained.size() > kDifferingEventsKept) explained.erase(explained.begin());
    if (last_start.size() > kDifferingEventsKept) last_start.erase(last_start.begin());

    // An action's end differs because its start does.
    const auto start = closes_action(event) ? last_start.find(event.press) : last_start.end();
    if (const auto cause = explained.find(start != last_start.end() ? start->second : event.cause);
        cause != explained.end() && differences_[cause->second].kind == kind) {
      Difference& root = differences_[cause->second];
      if (root.name != name && root.effects.size() < kEffectsKept) root.effects.insert(name);
      explained.emplace(event.id, cause->second);
      return;
    }
    if (differences_.size() >= Coverage::kMostNames && !indices_.contains({kind, name, other}))
      return;
    const auto [known, is_new] = indices_.try_emplace({kind, name, other}, differences_.size());
    explained.emplace(event.id, known->second);
    if (event.type.stage == EventStage::action) last_start[event.press] = event.id;
    if (!is_new) {
      ++differences_[known->second].count;
      return;
    }
    if (event.type.stage == EventStage::drop && words.empty()) words = "because " + event.detail;
    differences_.push_back({.kind = kind,
                            .name = name,
                            .at = event.at,
                            .time = event.time,
                            .words = std::move(words),
                            .in_reference = in_reference ? event.id : EventId::none,
                            .in_run = match.in_run != nullptr ? match.in_run->id : EventId::none,
                            .other = other});
  }

  const RunPair& pair_;
  Coverage& coverage_;
  std::vector<Difference> differences_;
  std::map<std::tuple<DifferenceKind, std::string, std::string>, std::size_t> indices_;
  // Of the run, and of the reference.
  /// Events that differ, and as part of which.
  std::array<std::map<EventId, std::size_t>, 2> explained_;
  std::array<std::map<EventId, EventId>, 2> last_start_;  ///< that differs, by its press
  std::map<std::pair<std::string, int>, EventMatch> last_in_lane_;
};

}  // namespace

std::vector<Difference> event_differences(const RunPair& pair, Coverage& coverage) {
  EventComparer comparer(pair, coverage);
  match_events(pair, coverage, [&](const EventMatch& match) { comparer.add(match); });
  return comparer.take();
}

}  // namespace retap::inline analyses
