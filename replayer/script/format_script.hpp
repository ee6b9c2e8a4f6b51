#pragma once

#include <span>
#include <string>

#include "script/script.hpp"

namespace retap::inline script {

/// A script that reads back as these tests, if it is saved in `folder` (empty for the current one).
std::string format_script(std::span<const ScriptTest> tests, const std::string& folder);

/// A whole line, from `on`, `expect` or `require`.
std::string format_expectation(const Expectation& expectation);

/// What follows `at TIME`, for a line that is input.
std::string format_input(const TimedLine& line);
/// `pad.a`, `action:jump@2` or `"text"`.
std::string format_target(const PressStep& press);
/// `state:dead`, or `hero.y > 30`.
std::string format_awaited(const WaitStep& wait);
/// `air == 0 and hp > 1`
std::string format_all_of(std::span<const Condition> conditions);

std::string format_moment(const Moment& moment);
std::string format_delay(Delay delay);
std::string format_rates(std::span<const Rate> rates);

/// Each of these is empty or starts with a space: ` after 1s`, ` at 1s because lost`, ` at end`.
std::string format_period(const Period& period);
std::string format_conditions(const CountClaim& claim);
std::string format_scope(const Measure& measure);

/// What stands before a number: nothing for `==`, `at most ` for `<=`.
std::string_view relation_words(Relation relation);

}  // namespace retap::inline script
