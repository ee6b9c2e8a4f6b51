#include "suite/early_end.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace retap {
namespace {

constexpr std::string_view kExitStatus = "exit.status";

/// Releases do not count, since a game may quit on the press.
std::optional<Micros> first_unplayed_press(Feed& feed, Micros end) {
  for (; feed.peek() != nullptr && feed.peek()->sample.time <= end; feed.pop()) {
    const Sample& sample = feed.peek()->sample;
    if (sample.kind == SampleKind::value && sample.value != Fixed{} &&
        control_type(sample.control) == ControlType::button) {
      return sample.time;
    }
  }
  return std::nullopt;
}

}  // namespace

void EarlyEnd::add(const TraceFrame& frame) {
  for (const TraceValue& value : frame.values) {
    const double* status = std::get_if<double>(&value.value);
    if (status != nullptr && value.name == kExitStatus) exit_status_ = *status;
  }
}

std::optional<std::string> EarlyEnd::judge(const ScriptTest& test, const RunSummary& summary,
                                           Feed& feed) const {
  const std::optional<Micros> length = test.settings.length;
  const bool is_sdl = test.settings.game.kind == GameKind::sdl;
  const bool is_short = length ? summary.length < *length : feed.peek() != nullptr;
  const auto asks_for_status = [](const Expectation& expectation) {
    return mentions_of(expectation.claim).value == kExitStatus;
  };
  if ((!is_short && !exit_status_) || std::ranges::any_of(test.expectations, asks_for_status)) {
    return std::nullopt;
  }

  const std::string quit = "the game quit at " + format_time(summary.last_frame_time);
  const char* advice = is_sdl ? "; if it should, expect a value of exit.status" : "";
  if (is_sdl && exit_status_.value_or(0) != 0) {
    throw RunFailure(fmt::format("{}, with status {}{}", quit, *exit_status_, advice));
  }
  // A line after the end fails by itself, and its failure points at that line.
  const auto is_after_end = [&](const TimedLine& line) { return line.at.offset > summary.length; };
  if (std::ranges::any_of(test.lines, is_after_end)) return quit;
  if (const auto press = first_unplayed_press(feed, length.value_or(kNever))) {
    throw RunFailure(
        fmt::format("{}, before the press at {}{}", quit, format_time(*press), advice));
  }
  // An SDL game's exit is part of its trace, and its author may have no other way to end it.
  if (length && !is_sdl) {
    throw RunFailure(fmt::format("{}, before the run's end at {}", quit, format_time(*length)));
  }
  return quit;
}

}  // namespace retap
