#include "script/script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace retap::inline script {

std::vector<RunCase> cases_of(const TestSettings& settings) {
  std::vector<RunCase> cases;
  for (const Rate& rate : settings.rates) {
    const int phases = rate.kind == RateKind::recorded ? 1 : settings.phases;
    for (int phase = 0; phase < phases; ++phase) cases.push_back({rate, {phase, phases}});
  }
  return cases;
}

std::int64_t count_runs(std::span<const Rate> rates, int phases, const Place& place) {
  std::int64_t runs = 0;
  for (const Rate& rate : rates) runs += rate.kind == RateKind::recorded ? 1 : phases;
  if (runs > kMaxRunsInTest) {
    throw Error(place, fmt::format("{} runs are past the limit of 100,000 runs a test", runs));
  }
  return runs;
}

bool same_rate(const TestSettings& settings, Rate one, Rate other) {
  one.sampler = one.sampler.value_or(settings.sampler);
  other.sampler = other.sampler.value_or(settings.sampler);
  return one == other;
}

bool among_rates(const TestSettings& settings, const std::vector<Rate>& rates, const Rate& rate) {
  return rates.empty() || std::ranges::any_of(rates, [&](const Rate& listed) {
           return same_rate(settings, listed, rate);
         });
}

std::string format_case(const RunCase& run) {
  return format_rate(run.rate) + (run.phase.count > 1 ? ", phase " + format_phase(run.phase) : "");
}

Moment first_moment(const TestSettings& settings) {
  return {settings.restore ? settings.restore->at : Micros{0}};
}

Moment moment_after(const TimedLine& line) {
  const auto* wait = std::get_if<WaitStep>(&line.step);
  return wait != nullptr ? Moment{.anchor = wait->name} : line.at;
}

}  // namespace retap::inline script
