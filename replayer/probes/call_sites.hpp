#pragma once

#include <vector>

#include "probes/control_flow.hpp"
#include "probes/lookup.hpp"

namespace retap::inline probes {

/// A place that the game passes once for each call of a function.
struct CallSite : Found {
  std::uint64_t address = 0;
  std::vector<Edge> side_entries{};  ///< by which a call passes it by
  std::vector<Edge> loops{};         ///< of the function's own, which lead there with no call
};

/// `copies` are from `find_function`. Two sites may share an address.
std::vector<CallSite> find_call_sites(const DebugFiles& files, const std::vector<Found>& copies);

/// The first statement of a function that is not inlined.
std::uint64_t after_prologue(const Die& function);

}  // namespace retap::inline probes
