#pragma once

#include <vector>

#include "support/flags.hpp"

namespace retap::inline cli {

/// In the order that help lists them.
std::vector<Subcommand> subcommands();

// Each is defined in the file of its name.
#define RETAP_SUBCOMMAND(name) Subcommand name##_command();
#include "commands/subcommands.def"
#undef RETAP_SUBCOMMAND

}  // namespace retap::inline cli
