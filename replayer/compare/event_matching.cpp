// Both runs stream through a line that holds the last `kLongestShift` of each. An event that joins
// a line takes the partner that waits for it in the other. One that leaves with no partner takes
// the nearest event of its name, if that is near enough.

#include "compare/event_matching.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

#include "trace/event.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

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
    const Likeness& likeness = pair_.likeness;
    const std::string name = event.full_name();
    if (likeness.ignored.contains(name) || likeness.ignored.contains(event.stage + ":")) {
      coverage_.leave_out(likeness.ignored.contains(name) ? name : event.stage + ":",
                          "by --ignore");
      return false;
    }
    if (!likeness.frames && event.type.stage == EventStage::present &&
        pair_.reference.is_in_most_frames(event) && pair_.run.is_in_most_frames(event)) {
      coverage_.leave_out(name, "it marks each frame");
      return false;
    }
    if (!likeness.frames && event.type.stage == EventStage::output) {
      coverage_.leave_out("the levels of " + name,
                          "they may follow a value, which no two rates read alike");
    }
    if (coverage_.events.size() < Coverage::kMostNames) coverage_.events.insert(name);
    coverage_.saw_outcome |=
        likeness.has_game
            ? is_from_game(event) && (event.from_device || event.at >= pair_.first_response())
            : event.detail != "unbound";
    return true;
  }

  void join(EventLine& line, const IndexedEvent& event) {
    const bool with_detail = pair_.likeness.frames || event.type.stage == EventStage::drop;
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

}  // namespace

void match_events(const RunPair& pair, Coverage& coverage,
                  const std::function<void(const EventMatch&)>& take) {
  EventMatcher(pair, coverage).match_all(take);
}

}  // namespace retap
