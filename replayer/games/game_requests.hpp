#pragma once

#include <string_view>

#include "retap/session.hpp"

// What a library and a process both say in words, where a C++ class has types.
namespace retap::inline games {

/// Past this many calls or messages in one frame, a game is taken to be stuck in a loop.
inline constexpr std::int64_t kMaxRequestsInFrame = 1'000'000;

/// `value`, `plug`, `blur`…
std::string_view sample_kind_name(SampleKind kind);
/// `start`, `end` or `cancel`.
std::string_view action_kind_name(EventKind kind);
/// Whether the sample's `device`, or its `control`, means anything.
bool names_device(SampleKind kind);
bool names_control(SampleKind kind);

/// These throw `RunFailure`, since the game is at fault.
Command requested_command(std::string_view text);
Output requested_output(std::string_view text);
/// `name` is the sample's control or, for a kind that has none, its device.
Sample captured_sample(std::string_view kind, std::string_view name, double value);

}  // namespace retap::inline games
