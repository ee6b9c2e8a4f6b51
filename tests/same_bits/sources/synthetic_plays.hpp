#pragma once

#include <chrono>
#include <string>

#include "portable/play.hpp"

namespace retap::test {

/// The start of workload W, with its bindings, at 60 Hz.
Play workload_play(std::chrono::milliseconds length);

/// Seeded strokes, jumps and presses on every kind of control, under each sampler. Half way, it
/// pushes the context `driving`.
Play every_control_play(std::string name, std::string bindings, std::chrono::milliseconds length);

}  // namespace retap::test
