#include "commands/subcommands.hpp"

namespace retap {

std::vector<Subcommand> subcommands() {
  return {
#define RETAP_SUBCOMMAND(name) name##_command(),
#include "commands/subcommands.def"
#undef RETAP_SUBCOMMAND
  };
}

}  // namespace retap
