#include "compare/event_differences.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "compare/event_matching.hpp"
#include "expect/wording.hpp"
#include "outcomes/outcomes.hpp"
#include "script/event_pattern.hpp"
#include "trace/event.hpp"

namespace retap {
namespace {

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
    return match.either().at > pair_.horizon() - (pair_.likeness.frames ? Micros{0} : match.slack);
  }

  void check_time(const EventMatch& match) {
    const IndexedEvent& ours = *match.in_reference;
    const IndexedEvent& theirs = *match.in_run;
    const Micros shift = theirs.at - ours.at;
    const char* way =
        std::pair(shift, theirs.played_frame) > std::pair(Micros{0}, ours.played_frame) ? "later"
                                                                                        : "earlier";
    if (pair_.likeness.frames && pair_.likeness.samples) {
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
  std::array<std::map<EventId, std::size_t>, 2>
      explained_;  ///< events that differ, and as part of which
  std::array<std::map<EventId, EventId>, 2> last_start_;  ///< that differs, by its press
  std::map<std::pair<std::string, int>, EventMatch> last_in_lane_;
};

}  // namespace

std::vector<Difference> event_differences(const RunPair& pair, Coverage& coverage) {
  EventComparer comparer(pair, coverage);
  match_events(pair, coverage, [&](const EventMatch& match) { comparer.add(match); });
  return comparer.take();
}

}  // namespace retap
