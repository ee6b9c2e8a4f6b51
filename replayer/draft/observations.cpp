#include "draft/observations.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "compare/series.hpp"
#include "expect/bindings_in_trace.hpp"
#include "trace/event_kinds.hpp"

namespace retap {
namespace {

constexpr std::size_t kClaimsOfAKind = 12;
/// A longer wait is a buffer or a timer, which lasts as long at any rate, and not a pipeline.
constexpr std::int64_t kFramesOfPipeline = 3;
/// A value that ends further apart than this share of its range does not end the same.
constexpr double kSameEnding = 0.02;

bool is_effect(const TraceEvent& event) {
  return !is_from_device(event) && !closes_action(event) && event.stage != "drop" &&
         event.stage != "output";
}

/// What only passes another event of the game on to the next stage needs no count of its own.
bool is_worth_counting(const Outcomes& run, const TraceEvent& event) {
  if (is_from_device(event)) return is_press(event);
  const PlayedEvent* cause = run.find(event.cause);
  return !closes_action(event) && event.detail != "unbound" &&
         (cause == nullptr || !is_from_game(*cause) || cause->stage == event.stage);
}

}  // namespace

void Observations::add(Outcomes run) {
  total_relative_axes(run);
  ++runs_;
  add_counts(run);
  add_answers(run);
  add_endings(run);
}

void Observations::add_counts(const Outcomes& run) {
  std::map<Name, std::size_t> indices;
  for (const Count& count : counts_) indices.try_emplace(count.name, indices.size());
  std::map<Name, std::size_t> occurrences;
  for (const PlayedEvent& event : run.events) ++occurrences[{event.stage, event.name}];
  saw_gap_ |= occurrences.contains({"device", "gap"});
  for (const PlayedEvent& event : run.events) {
    const Name name{event.stage, event.name};
    if (is_worth_counting(run, event) && !run.is_every_frame(occurrences[name]) &&
        indices.try_emplace(name, indices.size()).second) {
      counts_.push_back({name});
    }
  }
  for (Count& count : counts_) {
    count.by_run.resize(runs_);
    count.by_run.back() = static_cast<std::int64_t>(occurrences[count.name]);
  }
}

void Observations::add_answers(const Outcomes& run) {
  std::map<EventId, std::vector<const PlayedEvent*>> effects;
  std::map<Name, std::size_t> presses;
  for (const PlayedEvent& event : run.events) {
    if (event.press == event.id) ++presses[{event.stage, event.name}];
    if (event.press != EventId::none && is_effect(event)) effects[event.press].push_back(&event);
  }
  std::map<std::pair<Name, Name>, std::set<EventId>> answered;
  for (const auto& [id, chain] : effects) {
    const PlayedEvent& press = *run.find(id);
    const auto of_game =
        std::ranges::find_if(chain, [](auto* event) { return is_from_game(*event); });
    const auto shown = std::ranges::find(chain, "present", &PlayedEvent::stage);
    for (const PlayedEvent* event : chain) {
      const std::pair<Name, Name> key{{press.stage, press.name}, {event->stage, event->name}};
      if (!answered[key].insert(id).second) continue;
      Answer& answer = answers_[key];
      answer.worst_time =
          std::max(answer.worst_time, run.frames[run.frame_at(event->at)].at - press.at);
      answer.worst_frames = std::max(answer.worst_frames, event->frame - press.frame);
      // A chain that stops short is the odd one out, where the game answers others.
      if (of_game == chain.end() && has_game_) continue;
      answer.comes_first |= event == (of_game != chain.end() ? *of_game : chain.front());
      answer.comes_last |= event == (shown != chain.end() ? *shown : chain.back());
    }
  }
  for (const auto& [key, ids] : answered) answers_[key].always |= ids.size() == presses[key.first];
}

void Observations::add_endings(const Outcomes& run) {
  for (const auto& [name, changes] : run.values) {
    const bool is_axis = is_axis_of(*run.summary.bindings, name);
    if ((is_axis && has_game_) || name.starts_with("screen.")) continue;
    Scope scope = Scope::at_end;
    if (is_axis)
      scope = is_relative_axis(*run.summary.bindings, name) ? Scope::total : Scope::eventually;
    const auto deflection = [](const PlayedValue& change) {
      return distance_between(change.value, 0.0);
    };
    const Value& last = scope == Scope::eventually
                            ? std::ranges::max_element(changes, {}, deflection)->value
                            : changes.back().value;
    Ending& ending = endings_.try_emplace(name, Ending{last, last}).first->second;
    ending.scope = scope;
    ending.lowest = std::min(ending.lowest, last);
    ending.highest = std::max(ending.highest, last);
    ending.range = std::max(ending.range, Series(run, name).range());
    ending.changes |= changes.front().value != last;
  }
}

std::vector<Claim> Observations::claims() const {
  std::vector<Claim> claims;
  claim_counts(false, claims);
  claim_answers(claims);
  claim_endings(claims);
  if (std::ranges::none_of(
          claims, [](const Claim& claim) { return std::holds_alternative<CountClaim>(claim); })) {
    claim_counts(true, claims);
  }
  return claims;
}

void Observations::claim_counts(bool of_input, std::vector<Claim>& claims) const {
  std::map<std::string, std::size_t> by_stage;
  for (const auto& [name, by_run] : counts_) {
    if ((name.first == "input") != of_input || ++by_stage[name.first] > kClaimsOfAKind) continue;
    const EventPattern event{name.first, name.second};
    // A script's `print:` matches part of a line, so an empty line would match them all.
    if (event.name.empty()) continue;
    if (std::ranges::count(by_run, by_run.front()) == std::ssize(by_run)) {
      claims.emplace_back(CountClaim{.event = event, .count = by_run.front()});
    } else {
      claims.emplace_back(SameEventsClaim{{event}});
    }
  }
}

void Observations::claim_answers(std::vector<Claim>& claims) const {
  const std::size_t most = claims.size() + kClaimsOfAKind;
  for (const auto& [key, answer] : answers_) {
    if (claims.size() >= most) break;
    const EventPattern press{key.first.first, key.first.second};
    const EventPattern effect{key.second.first, key.second.second};
    const Delay limit =
        answer.worst_frames <= kFramesOfPipeline
            ? Delay{answer.worst_frames, true}
            : Delay{
                  Micros(std::chrono::ceil<std::chrono::milliseconds>(answer.worst_time)).count()};
    if (answer.comes_first && answer.always) claims.emplace_back(EachClaim{press, effect, limit});
    if (answer.comes_last)
      claims.emplace_back(LatencyClaim{.from = press, .to = effect, .limit = limit});
  }
}

void Observations::claim_endings(std::vector<Claim>& claims) const {
  const std::size_t most = claims.size() + kClaimsOfAKind;
  for (const auto& [name, ending] : endings_) {
    if (!ending.changes || claims.size() >= most) continue;
    const double spread = distance_between(ending.lowest, ending.highest);
    Measure measure{.name = name, .scope = ending.scope};
    if (std::holds_alternative<std::string>(ending.lowest) && spread == 0) {
      claims.emplace_back(ValueClaim{.measure = measure, .value = ending.lowest});
    } else if (spread <= ending.range * kSameEnding) {
      // A round tolerance, with room for the rounding of the number beside it.
      const double least = std::max({spread, ending.range / 1000, kDefaultTolerance});
      const double per_unit = std::pow(10.0, -std::ceil(std::log10(least)));
      measure.tolerance = 1 / per_unit;
      const double middle = std::get<double>(ending.lowest) + spread / 2;
      claims.emplace_back(ValueClaim{
          .measure = measure, .value = std::round(middle * per_unit * 10) / (per_unit * 10) + 0.0});
    }
  }
}

}  // namespace retap
