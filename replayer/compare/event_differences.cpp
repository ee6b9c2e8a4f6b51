#include "compare/event_differences.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>
#include <utility>

#include "compare/event_matching.hpp"
#include "expect/wording.hpp"
#include "outcomes/story.hpp"
#include "script/event_pattern.hpp"
#include "trace/event_kinds.hpp"

namespace retap {
namespace {

std::string name_of(const TraceEvent& event) {
  return format_event_pattern({event.stage, event.name});
}

/// Whether `first` came before `second` for certain, and not just in the same frame or step.
bool is_earlier(const PlayedEvent& first, const PlayedEvent& second) {
  return first.at < second.at || (first.step && second.step && *first.step < *second.step);
}

class EventComparer {
 public:
  explicit EventComparer(const RunPair& pair) : pair_(pair) {}

  void add(const EventMatch& match) {
    if (match.in_both()) {
      check_time(match);
      check_order(match);
    } else if (!may_be_cut_off(match.either())) {
      note(match.in_run == nullptr ? DifferenceKind::missing : DifferenceKind::extra, match, {});
    }
  }

  std::vector<Difference> take() { return std::move(differences_); }

 private:
  /// Its partner may have been about to come when the other run ended.
  [[nodiscard]] bool may_be_cut_off(const PlayedEvent& event) const {
    const Micros horizon = pair_.horizon();
    return event.at > (pair_.likeness.frames
                           ? horizon
                           : horizon - pair_.span_of_frames(horizon, kFramesOfSlack));
  }

  void check_time(const EventMatch& match) {
    const PlayedEvent& ours = *match.in_reference;
    const PlayedEvent& theirs = *match.in_run;
    const Micros shift = theirs.at - ours.at;
    const char* way = shift > Micros{0} ? "later" : "earlier";
    if (pair_.likeness.frames && pair_.likeness.samples) {
      const auto frames =
          static_cast<std::int64_t>(pair_.run.frame_at(theirs.at) - pair_.run.frame_at(ours.at));
      if (frames == 0) return;
      note(DifferenceKind::moved, match,
           fmt::format("{} {}", counted(std::abs(frames), "frame"), way));
    } else if (std::chrono::abs(shift) > pair_.span_of_frames(ours.at, kFramesOfSlack)) {
      note(DifferenceKind::moved, match,
           fmt::format("{} {}", format_time(std::chrono::abs(shift)), way));
    }
  }

  /// Within one stage and player. Events that no press caused may fall either way in one frame.
  void check_order(const EventMatch& match) {
    const PlayedEvent& event = *match.in_reference;
    if (closes_action(event) || event.stage == "drop") return;
    const std::string lane = event.stage + event.name.substr(without_player(event.name).size());
    const EventMatch before = std::exchange(last_in_lane_[lane], match);
    if (!before.in_both() || before.in_run->id < match.in_run->id ||
        before.in_run->name == event.name || explained_.contains({true, event.id}) ||
        explained_.contains({true, before.in_reference->id})) {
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
    const PlayedEvent& event = match.either();
    const bool in_reference = match.in_reference != nullptr;
    const std::string name = name_of(event);
    if (const auto cause = explained_.find({in_reference, explaining(event, in_reference)});
        cause != explained_.end() && differences_[cause->second].kind == kind) {
      if (differences_[cause->second].name != name)
        differences_[cause->second].effects.insert(name);
      explained_.emplace(std::pair(in_reference, event.id), cause->second);
      return;
    }
    const auto [known, is_new] = indices_.try_emplace({kind, name, other}, differences_.size());
    explained_.emplace(std::pair(in_reference, event.id), known->second);
    if (event.stage == "action") last_start_[{in_reference, event.press}] = event.id;
    if (!is_new) {
      ++differences_[known->second].count;
      return;
    }
    if (event.stage == "drop" && words.empty()) words = "because " + event.detail;
    differences_.push_back({.kind = kind,
                            .name = name,
                            .at = event.at,
                            .time = event.time,
                            .words = std::move(words),
                            .in_reference = in_reference ? event.id : EventId::none,
                            .in_run = match.in_run != nullptr ? match.in_run->id : EventId::none,
                            .other = other});
  }

  /// An event's cause; but an action's end differs because its start does.
  [[nodiscard]] EventId explaining(const PlayedEvent& event, bool in_reference) const {
    const auto start = last_start_.find({in_reference, event.press});
    return closes_action(event) && start != last_start_.end() ? start->second : event.cause;
  }

  /// Whether the id is the reference's, and the id.
  using SidedId = std::pair<bool, EventId>;

  const RunPair& pair_;
  std::vector<Difference> differences_;
  std::map<std::tuple<DifferenceKind, std::string, std::string>, std::size_t> indices_;
  std::map<SidedId, std::size_t> explained_;  ///< events that differ, and as part of which
  std::map<SidedId, EventId> last_start_;     ///< that differs, by its press
  std::map<std::string, EventMatch> last_in_lane_;
};

}  // namespace

std::vector<Difference> event_differences(const RunPair& pair) {
  EventComparer comparer(pair);
  for (const EventMatch& match : match_events(pair)) comparer.add(match);
  return comparer.take();
}

}  // namespace retap
