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
  return wait != nullptr ? Moment{.anchor = {wait->name}} : line.at;
}

Micros end_of(const TimedLine& line) {
  if (const auto* step = std::get_if<InputStep>(&line.step)) return line.at.offset + step->duration;
  if (const auto* move = std::get_if<PointStep>(&line.step)) return line.at.offset + move->duration;
  const auto* press = std::get_if<PressStep>(&line.step);
  if (press == nullptr) return line.at.offset;
  const auto known = [](Delay delay) { return delay.in_frames ? 0 : delay.amount; };
  const std::int64_t pauses = count_taps(*press, line.at).value_or(1) - 1;
  const std::int64_t period =
      std::min(known(press->every), kNever.count() / std::max<std::int64_t>(pauses, 1));
  return line.at.offset + Micros{pauses * period + known(press->hold)};
}

std::optional<std::int64_t> count_taps(const PressStep& press, const Moment& at) {
  if (const auto* typed = std::get_if<TypedText>(&press.target)) return std::ssize(typed->text);
  if (!press.until) return 1;
  if (press.every.in_frames || press.until->anchor != at.anchor) return std::nullopt;
  const std::int64_t span = (press.until->offset - at.offset).count();
  return std::max<std::int64_t>((span + press.every.amount - 1) / press.every.amount, 1);
}

std::vector<Moment> times_of(const TimedLine& line) {
  const auto* press = std::get_if<PressStep>(&line.step);
  if (press != nullptr && press->until) return {line.at, *press->until};
  return {line.at};
}

bool follows_run(const TimedLine& line) {
  if (!line.at.anchor.empty() || std::holds_alternative<WaitStep>(line.step)) return true;
  const auto* press = std::get_if<PressStep>(&line.step);
  return press != nullptr && (press->hold.in_frames || press->every.in_frames ||
                              (press->until && !press->until->anchor.empty()));
}

Mentions mentions_of(const TimedLine& line) {
  const auto* wait = std::get_if<WaitStep>(&line.step);
  if (wait == nullptr) return {};
  if (const auto* event = std::get_if<EventPattern>(&wait->awaited)) return {{*event}};
  return {.value = std::get<Condition>(wait->awaited).name};
}

}  // namespace retap::inline script
