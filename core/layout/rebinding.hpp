#pragma once

#include <string>
#include <vector>

#include "layout/layout.hpp"
#include "retap/command.hpp"

namespace retap {

struct Rebinding {
  Bindings bindings;             ///< valid; any binding that was split off comes last
  std::vector<RouteId> changed;  ///< of those that were there before
  std::vector<std::string> conflicts;
};

/// The bindings after a `rebind` command. Throws `Error`, whose cause is the reason to refuse it.
Rebinding apply_rebind(const Layout& layout, const Command& command);

/// `unknown WHAT "name"`, with the nearest name in the table.
std::string unknown_name(std::string_view what, std::string_view name, const NameTable& table);

}  // namespace retap
