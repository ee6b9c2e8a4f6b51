#pragma once

#include <string_view>

#include "integrations/traps/trap_table.hpp"

namespace retap::inline probes {

/// Code that can run anywhere. It does what the first x86-64 instruction of `code` would do at
/// `address`, and goes on where that would. Throws `Error`, with no place.
DisplacedCode displace(std::string_view code, std::uint64_t address);

}  // namespace retap::inline probes
