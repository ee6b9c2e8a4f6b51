#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "expect/checks.hpp"
#include "expect/wording.hpp"

namespace retap {
namespace {

/// Runs with equal sequences share one, and the largest such group sets the norm, so that the odd
/// rate is blamed even if it ran first. In a tie, the runs that lost events are blamed.
class SameEventsCheck final : public Check {
 public:
  explicit SameEventsCheck(const SameEventsClaim& claim) : claim_(claim) {}

  Needs begin(const RunView& run) override {
    current_ = {.first = run.run, .runs = {run.index}};
    return {claim_.events};
  }

  void add_event(const TraceEvent& event, const TraceFrame& frame) override {
    if (frame.loading) return;
    const std::string& name = *names_.insert(format_event_pattern({event.stage, event.name})).first;
    current_.events.push_back({&name, event.frame, event.time, event.id});
  }

  std::optional<Miss> end() override {
    const auto equal = std::ranges::find_if(groups_, [&](const Group& group) {
      return std::ranges::equal(group.events, current_.events, {}, &Seen::name, &Seen::name);
    });
    if (equal == groups_.end()) {
      groups_.push_back(std::move(current_));
    } else {
      equal->runs.push_back(current_.runs.front());
    }
    return std::nullopt;
  }

  std::optional<Disagreement> conclude(bool /*whole*/) override {
    const Group& norm = *std::ranges::max_element(groups_, {}, [](const Group& group) {
      return std::pair(group.runs.size(), group.events.size());
    });
    if (groups_.size() == 1) {
      if (!norm.events.empty()) return std::nullopt;
      return Disagreement{
          {"the same events in every run", "nothing to compare: none came in any run"},
          norm.runs,
          norm.runs.back()};
    }
    Disagreement disagreement{.reference = norm.runs.front()};
    for (const Group& group : groups_) {
      if (&group == &norm) continue;
      if (disagreement.runs.empty()) disagreement.miss = difference(norm, group);
      disagreement.runs.insert(disagreement.runs.end(), group.runs.begin(), group.runs.end());
    }
    std::ranges::sort(disagreement.runs);
    return disagreement;
  }

 private:
  struct Seen {
    const std::string* name;  ///< in `names_`
    std::int64_t frame;
    Micros time;
    EventId id;
  };

  struct Group {
    RunCase first{};
    std::vector<std::size_t> runs{};
    std::vector<Seen> events{};  ///< as `first` had them
  };

  static std::string event_at(const Group& group, std::size_t place) {
    if (place == group.events.size()) {
      return place == 0 ? "none" : "no more after " + counted(std::ssize(group.events), "event");
    }
    const Seen& seen = group.events[place];
    return fmt::format("{} {}, event {} of {}", *seen.name, when_words(seen.time, seen.frame),
                       place + 1, group.events.size());
  }

  static Miss difference(const Group& norm, const Group& odd) {
    const auto [usual, other] =
        std::ranges::mismatch(norm.events, odd.events, {}, &Seen::name, &Seen::name);
    const auto place = static_cast<std::size_t>(usual - norm.events.begin());
    return {fmt::format("as at {}: {}", format_case(norm.first), event_at(norm, place)),
            event_at(odd, place),
            other != odd.events.end() ? Focus{other->frame, other->time, other->id}
                                      : Focus{.time = usual->time}};
  }

  const SameEventsClaim& claim_;
  std::set<std::string> names_;
  std::vector<Group> groups_;
  Group current_;
};

}  // namespace

std::unique_ptr<Check> check_of(const SameEventsClaim& claim) {
  return std::make_unique<SameEventsCheck>(claim);
}

}  // namespace retap
