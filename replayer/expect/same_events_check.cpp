#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "expect/checks.hpp"
#include "expect/wording.hpp"

namespace retap {
namespace {

/// Runs with equal sequences share one, and the largest such group sets the norm, so that the odd
/// rate is blamed even if it ran first.
class SameEventsCheck final : public Check {
 public:
  explicit SameEventsCheck(const SameEventsClaim& claim) : claim_(claim) {}

  void begin(const RunView& run) override { current_ = {.first = run.run, .runs = {run.index}}; }

  void add(const TraceFrame& frame) override {
    if (frame.loading) return;
    for (const TraceEvent& event : frame.events) {
      const auto matches = [&](const EventPattern& pattern) { return pattern.matches(event); };
      if (std::ranges::none_of(claim_.events, matches)) continue;
      const std::string& name =
          *names_.insert(format_event_pattern({event.stage, event.name})).first;
      current_.events.push_back({&name, focus_on(event)});
    }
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
    const Group& norm = *std::ranges::max_element(
        groups_, {}, [](const Group& group) { return group.runs.size(); });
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
    Focus focus;
  };

  struct Group {
    RunCase first{};
    std::vector<std::size_t> runs{};
    std::vector<Seen> events{};  ///< as `first` had them
  };

  static std::string event_at(const Group& group, std::size_t place) {
    const std::string total = counted(std::ssize(group.events), "event");
    if (place == group.events.size()) return total + (place == 0 ? "" : ", and then no more");
    return fmt::format("{}, of which number {} is {} at {}", total, place + 1,
                       *group.events[place].name, format_time(group.events[place].focus.time));
  }

  static Miss difference(const Group& norm, const Group& odd) {
    const auto [usual, other] =
        std::ranges::mismatch(norm.events, odd.events, {}, &Seen::name, &Seen::name);
    const auto place = static_cast<std::size_t>(usual - norm.events.begin());
    return {fmt::format("as at {}: {}", format_case(norm.first), event_at(norm, place)),
            event_at(odd, place),
            other != odd.events.end() ? other->focus : Focus{.time = usual->focus.time}};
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
