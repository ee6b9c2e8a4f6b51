#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyses/trials/trials.hpp"
#include "script/script.hpp"

namespace retap::inline analyses {

enum class FaultKind : std::uint8_t { jitter, hitch, bounce, drift, loss, unplug, blur };

/// In the order of `FaultKind`.
inline constexpr std::array<std::string_view, 7> kFaultNames{"jitter", "hitch",  "bounce", "drift",
                                                             "loss",   "unplug", "blur"};

inline std::string_view fault_name(FaultKind kind) {
  return kFaultNames[static_cast<std::size_t>(kind)];
}

/// One thing that goes wrong in a test.
struct Fault {
  std::string words;
  std::optional<std::size_t> replaces{};  ///< an index into the test's lines
  std::vector<TimedLine> lines{};         ///< in place of that line, or else before all
  Micros hitch_at{};
  Micros hitch_for{};
};

/// When a moment comes in the run, also one that hangs on a wait.
using TimeInRun = std::function<Micros(const Moment&)>;

/// The same on every machine. Empty if the test has nothing that this kind acts on. `played` says
/// which control an action, a text or the like came to.
std::vector<Fault> draw_faults(const ScriptTest& test, FaultKind kind, std::uint64_t seed,
                               const TimeInRun& time_in_run,
                               const std::map<std::size_t, PlayedControl>& played);

/// The test with only the lines that `kept` lists, in order, and with the faults that still apply.
ScriptTest with_faults(const ScriptTest& test, std::span<const std::size_t> kept,
                       std::span<const Fault> faults);

}  // namespace retap::inline analyses
