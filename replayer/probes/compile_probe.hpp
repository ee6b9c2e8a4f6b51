#pragma once

#include <memory>

#include "integrations/traps/trap_table.hpp"
#include "probes/objects.hpp"
#include "run/probe.hpp"

namespace retap::inline probes {

/// A probe, looked up in a game's files. Its addresses are the files' own.
struct CompiledProbe {
  struct Site {
    std::uint32_t file = 0;
    std::uint64_t address = 0;
    Reading reading{};  ///< with no steps for a call, or where the argument is optimised out
    bool is_loop = false;
    JumpCondition condition = JumpCondition::always;
  };

  Reading reading{};  ///< of one with sites, only the format counts
  std::vector<Site> sites{};
};

/// Each is looked up once in the same files. Throws `Error`, with no place.
std::shared_ptr<const CompiledProbe> compile_probe(const DebugFiles& files, const Probe& probe);

}  // namespace retap::inline probes
