#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace retap {

/// A span of time, or an instant counted from the start of a run.
using Micros = std::chrono::microseconds;

/// Later than any time that retap reads (over 140 years), with room to add spans to it.
inline constexpr Micros kNever{Micros::rep{1} << 52};

/// Reads `105ms`, `1.5s`, `250us` or `7:12.5`. Empty if the text is anything else, is negative, is
/// finer than a microsecond or reaches `kNever`.
std::optional<Micros> parse_time(std::string_view text);

/// A short exact form that `parse_time` reads back: `105ms`, `28.333ms`, `1.5s`.
std::string format_time(Micros time);

}  // namespace retap
