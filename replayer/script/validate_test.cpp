#include "script/validate_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "run/schedule.hpp"
#include "script/format_script.hpp"
#include "support/names.hpp"

namespace retap::inline script {
namespace {

std::int64_t runs_judged(const Expectation& expectation, const TestSettings& settings) {
  std::vector<Rate> rates = settings.rates;
  std::erase_if(rates,
                [&](const Rate& rate) { return !among_rates(settings, expectation.on, rate); });
  return count_runs(rates, settings.phases);
}

void validate_sweep(const TestSettings& settings) {
  const Place& place = settings.sources.sweep.place;
  if (count_runs(settings.rates, settings.phases, place) == 0) {
    throw Error(place, "the test has no rate or no phase to run at");
  }
  std::set<std::string> seen;
  for (Rate rate : settings.rates) {
    if (rate.sampler == settings.sampler) rate.sampler.reset();
    if (!seen.insert(format_rate(rate)).second) {
      throw Error(place, fmt::format("the rate {} is named twice", format_rate(rate)));
    }
  }
}

/// How long the script alone makes the run.
struct KnownLength {
  Micros at_least{};
  bool exact = true;  ///< no take, wait, frame or gesture can make it longer
};

KnownLength known_length(const ScriptTest& test) {
  if (test.settings.length) return {*test.settings.length};
  KnownLength length{kRunTail, !test.settings.restore};
  for (const TimedLine& line : test.lines) {
    const auto* press = std::get_if<PressStep>(&line.step);
    length.at_least = std::max(length.at_least, end_of(line) + kRunTail);
    length.exact &= !follows_run(line) && !std::holds_alternative<PlayStep>(line.step) &&
                    (press == nullptr || !std::holds_alternative<ActionName>(press->target));
  }
  return length;
}

void validate_frames(const ScriptTest& test, Micros length) {
  for (const Rate& rate : test.settings.rates) {
    if (Schedule(rate, {}, {}).frames_until(length) < kMaxFramesInRun) continue;
    throw Error((test.settings.length ? test.settings.sources.length : test.source).place,
                fmt::format("a run of {} at {} is past the limit of 100 million frames a run",
                            format_time(length), format_rate(rate)));
  }
}

void refuse_after_end(const Moment& moment, KnownLength length, const SourceLine& line) {
  if (!length.exact || moment.offset <= length.at_least) return;
  throw Error(line.place, fmt::format("{} is after the run's end at {}; \"run\" sets its length",
                                      format_moment(moment), format_time(length.at_least)));
}

/// The restored take, on its own clock: what it did before the restore is in the checkpoint.
bool plays_restored_take(const TimedLine& line, const Restore& restore) {
  const auto* play = std::get_if<PlayStep>(&line.step);
  std::error_code missing;
  return play != nullptr && play->from == line.at.offset &&
         std::filesystem::equivalent(play->path, restore.take, missing);
}

void validate_line(const TimedLine& line, const TestSettings& settings, KnownLength length) {
  refuse_after_end(line.at, length, line.source);
  if (settings.length) refuse_after_end(times_of(line).back(), length, line.source);
  if (settings.restore && line.at.anchor.empty() && line.at.offset < settings.restore->at &&
      !plays_restored_take(line, *settings.restore)) {
    throw Error(line.source.place,
                fmt::format("{} is before the restore at {}; the test keeps the take's clock",
                            format_moment(line.at), format_time(settings.restore->at)));
  }
}

void validate_rates_on(const Expectation& expectation, const TestSettings& settings) {
  for (const Rate& rate : expectation.on) {
    if (among_rates(settings, settings.rates, rate)) continue;
    std::vector<std::string> run;
    run.reserve(settings.rates.size());
    for (const Rate& listed : settings.rates) run.push_back(format_rate(listed));
    throw Error(expectation.source.place,
                fmt::format("the test is not run at {}{}", format_rate(rate),
                            did_you_mean(format_rate(rate), run)));
  }
}

/// Why a claim holds whatever the game does; empty if it need not.
struct WhyAlwaysTrue {
  const ScriptTest& test;
  KnownLength length;

  std::string operator()(const auto& /*claim*/) const { return {}; }

  std::string operator()(const CountClaim& claim) const {
    if (claim.relation == Relation::at_least && claim.count == 0)
      return "every count is at least 0";
    const bool spans_lines = claim.event.name.find('\n') != std::string::npos;
    return claim.event.type.stage == EventStage::print && spans_lines &&
                   satisfies(claim.relation, -claim.count)
               ? "a printed line never holds a line end"
               : "";
  }

  std::string operator()(const LatencyClaim& claim) const {
    // A percentile from 0 is left as the way to say that each press is answered, however late.
    if (claim.relation == Relation::at_least && claim.limit.amount == 0 &&
        (claim.if_answered || !claim.percentile)) {
      return "every latency is at least 0";
    }
    const bool is_upper = claim.relation == Relation::less || claim.relation == Relation::at_most;
    const bool is_past_run = length.exact && !claim.limit.in_frames &&
                             Micros{claim.limit.amount} > length.at_least + kRunTail;
    return claim.if_answered && is_upper && is_past_run
               ? "the run ends at " + format_time(length.at_least) + ", so no pair takes that long"
               : "";
  }

  std::string operator()(const ValueClaim& claim) const {
    const auto* text = std::get_if<std::string>(&claim.value);
    const std::string& name = claim.measure.name;
    const auto* number = std::get_if<double>(&claim.value);
    const auto allows = [&](double status) {
      return satisfies(claim.relation, (status > *number ? 1 : 0) - (status < *number ? 1 : 0));
    };
    if (name == kExitStatus && number != nullptr && allows(0) && allows(255) &&
        allows(std::clamp(std::round(*number), 0.0, 255.0))) {
      return "that holds for every exit status";
    }
    const bool is_of_picture = is_picture_value(name) && name.ends_with(".hash");
    if (!is_of_picture || text == nullptr || claim.relation != Relation::unequal) return {};
    const bool is_hash =
        text->size() == 16 && text->find_first_not_of("0123456789abcdef") == std::string::npos;
    return is_hash ? "" : "a picture's hash is sixteen hexadecimal digits, in lower case";
  }

  std::string operator()(const SameEventsClaim& claim) const {
    // An analog control's presses come through filters, and a line after a wait follows the game.
    const auto is_given = [](const EventPattern& event) {
      const auto control = event.input();
      return event.type.stage == EventStage::device ||
             (control && control_type(control->parts[0]) == ControlType::button);
    };
    return std::ranges::all_of(claim.events, is_given) &&
                   std::ranges::none_of(test.lines, follows_run)
               ? "every run gets the same input; name what comes of it, such as an action"
               : "";
  }
};

void validate_expectations(const ScriptTest& test, KnownLength length) {
  int snapshots = 0;
  for (const Expectation& expectation : test.expectations) {
    const Place& place = expectation.source.place;
    const Mentions mentions = mentions_of(expectation.claim);
    validate_rates_on(expectation, test.settings);
    for (const Moment& time : mentions.times) refuse_after_end(time, length, expectation.source);
    if (mentions.compares_runs && runs_judged(expectation, test.settings) < 2) {
      throw Error(place,
                  "\"same\" has nothing to compare in one run; give it more rates or phases");
    }
    if (const std::string why = std::visit(WhyAlwaysTrue{test, length}, expectation.claim);
        !why.empty()) {
      throw Error(place, "this cannot fail: " + why);
    }
    if (is_snapshot(expectation) && ++snapshots > 1) {
      throw Error(place, "a test has one snapshot, which holds all of its runs");
    }
  }
}

}  // namespace

void validate_test(const ScriptTest& test) {
  const TestSettings& settings = test.settings;
  if (test.expectations.empty()) {
    throw Error(test.source.place, fmt::format("the test {} has no expectation", quote(test.name)));
  }
  validate_sweep(settings);
  const KnownLength length = known_length(test);
  validate_frames(test, length.at_least);
  if (settings.restore) refuse_after_end({settings.restore->at}, length, settings.sources.restore);
  for (const TimedLine& line : test.lines) validate_line(line, settings, length);
  validate_expectations(test, length);
}

}  // namespace retap::inline script
