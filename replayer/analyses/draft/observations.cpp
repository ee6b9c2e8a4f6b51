#include "analyses/draft/observations.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "trace/bindings_in_trace.hpp"
#include "trace/event.hpp"

namespace retap::inline analyses {
namespace {

constexpr std::size_t kClaimsOfAKind = 12;
/// A longer wait is a buffer or a timer, which lasts as long at any rate, and not a pipeline.
constexpr std::int64_t kFramesOfPipeline = 3;
/// A value that ends further apart than this share of its range does not end the same.
constexpr double kSameEnding = 0.02;

// What a long run may keep in memory.
constexpr std::size_t kOpenChains = 1000;
constexpr std::size_t kMostAnswers = 10'000;

bool is_effect(const TraceEvent& event) {
  return !is_from_device(event) && !closes_action(event) && event.type.stage != EventStage::drop &&
         event.type.stage != EventStage::output;
}

/// What only passes another event of the game on to the next stage needs no count of its own.
bool is_worth_counting(const CauseIndex& causes, const TraceEvent& event) {
  if (is_from_device(event)) return is_press(event);
  const TraceEvent* cause = causes.find(event.cause);
  return !closes_action(event) && event.detail != "unbound" &&
         (cause == nullptr || !is_from_game(*cause) || cause->stage == event.stage);
}

}  // namespace

void Observations::add(const StoredRun& run) {
  ++runs_;
  CauseIndex played;
  std::map<EventId, Chain> chains;
  run.play_again([&](const TraceFrame& frame) {
    for (const IndexedEvent& event : played.add_played(frame)) {
      add_count(run, event, played);
      if (event.press == event.id) chains[event.id] = {event};
      if (const auto chain = chains.find(event.press); chain != chains.end() && is_effect(event)) {
        add_effect(event, played.clock().play_time(frame.time), chain->second);
      }
      if (chains.size() > kOpenChains) end_chain(chains.extract(chains.begin()).mapped());
    }
  });
  for (const auto& [press, chain] : chains) end_chain(chain);

  const auto count_of = [&](const Name& name) {
    return run.stats_of({.stage = name.first, .name = name.second}).count;
  };
  for (Count& count : counts_) {
    count.by_run.resize(runs_);
    count.by_run.back() = count_of(count.name);
  }
  for (auto& [key, answer] : answers_) {
    answer.always |= std::exchange(answer.in_this_run, 0) == count_of(key.first);
  }
  saw_gap_ |= count_of({"device", "gap"}) > 0;
  add_endings(run);
}

void Observations::add_count(const StoredRun& run, const IndexedEvent& event,
                             const CauseIndex& causes) {
  // A title is printed whatever the game makes of its input.
  if (event.type.stage == EventStage::print && run.first_press && event.at < *run.first_press)
    return;
  std::size_t& of_stage = counts_of_stage_[event.stage];
  // A script's `print:` matches part of a line, so an empty line would match them all.
  if (of_stage == kClaimsOfAKind || event.name.empty() || !is_worth_counting(causes, event) ||
      run.is_in_most_frames(event) || !counted_.emplace(event.stage, event.name).second) {
    return;
  }
  ++of_stage;
  counts_.push_back({{event.stage, event.name}});
}

void Observations::add_effect(const IndexedEvent& event, Micros frame_at, Chain& chain) {
  const IndexedEvent& press = chain.front();
  const std::pair<Name, Name> key{{press.stage, press.name}, {event.stage, event.name}};
  const auto is_same = [&](const TraceEvent& earlier) {
    return earlier.name == event.name && earlier.stage == event.stage;
  };
  if (std::ranges::any_of(chain, is_same)) return;
  if (answers_.size() == kMostAnswers && !answers_.contains(key)) return;
  Answer& answer = answers_[key];
  ++answer.in_this_run;
  answer.worst_time = std::max(answer.worst_time, frame_at - press.at);
  answer.worst_frames = std::max(answer.worst_frames, event.frame - press.frame);
  chain.push_back(event);
}

void Observations::end_chain(const Chain& chain) {
  const auto effects = std::span(chain).subspan(1);
  const auto of_game = std::ranges::find_if(effects, is_from_game);
  // A chain that stops short is the odd one out, where the game answers others.
  if (effects.empty() || (of_game == effects.end() && has_game_)) return;
  const auto shown = std::ranges::find_if(
      effects, [](const TraceEvent& effect) { return effect.type.stage == EventStage::present; });
  const auto answer_of = [&](const IndexedEvent& event) -> Answer& {
    return answers_.at({{chain.front().stage, chain.front().name}, {event.stage, event.name}});
  };
  answer_of(of_game != effects.end() ? *of_game : effects.front()).comes_first = true;
  answer_of(shown != effects.end() ? *shown : effects.back()).comes_last = true;
}

void Observations::add_endings(const StoredRun& run) {
  for (const auto& [name, stats] : run.values) {
    const bool is_axis = is_axis_of(*run.summary.bindings, name);
    if ((is_axis && has_game_) || is_picture_value(name)) continue;
    if (is_axis && !stats.is_total) {
      add_ending(name, Scope::eventually, stats.furthest, stats.first != stats.furthest, stats);
    } else if (!is_no_value(stats.last)) {
      add_ending(name, is_axis ? Scope::total : Scope::at_end, stats.last,
                 stats.first != stats.last, stats);
    }
    // The user asked for it, so it counts even if it comes back, as the height of a jump does.
    if (std::ranges::count(probes_, name, &Probe::name) == 0 || stats.range() == 0) continue;
    for (const auto& [scope, extreme] :
         {std::pair{Scope::max, Value{stats.highest}}, {Scope::min, Value{stats.lowest}}})
      add_ending(name, scope, extreme, extreme != stats.first && extreme != stats.last, stats);
  }
}

void Observations::add_ending(const std::string& name, Scope scope, const Value& reading,
                              bool changes, const ValueStats& stats) {
  Ending& ending = endings_.try_emplace({name, scope}, Ending{reading, reading}).first->second;
  ending.lowest = std::min(ending.lowest, reading);
  ending.highest = std::max(ending.highest, reading);
  ending.range = std::max(ending.range, stats.range());
  ending.changes |= changes;
  ending.is_count &= stats.is_whole && scope != Scope::total && scope != Scope::eventually;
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
  for (const auto& [name, by_run] : counts_) {
    const EventPattern event{name.first, name.second};
    if ((event.type.stage == EventStage::input) != of_input) continue;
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
  for (const auto& [key, ending] : endings_) {
    const auto& [name, scope] = key;
    if (!ending.changes || claims.size() >= most) continue;
    const double spread = distance_between(ending.lowest, ending.highest);
    Measure measure{.name = name, .scope = scope};
    if (ending.is_count && spread == 0) {
      claims.emplace_back(ValueClaim{.measure = measure, .value = ending.lowest});
    } else if (ending.is_count || spread > ending.range * kSameEnding) {
      if (scope != Scope::eventually) claims.emplace_back(SameValueClaim{measure});
    } else {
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

}  // namespace retap::inline analyses
