#pragma once

#include <string>
#include <vector>

#include "probes/debug_file.hpp"
#include "probes/expression.hpp"
#include "retap/error.hpp"

// From a name in a probe to its entries in the debug information. All throw `Error`, with no place.

namespace retap::inline probes {

/// No file has the name, though one that the game loads later may.
class UnknownName : public Error {
 public:
  using Error::Error;
};

struct Found : Definition {
  std::uint32_t file = 0;
};

/// As the source would in that function or class: in its own scope first, and then further out.
Found find_variable(const DebugFiles& files, const SourceName& name, const Die& scope = {});

/// Every copy of one function's code.
std::vector<Found> find_function(const DebugFiles& files, const SourceName& name);

/// The definition of a class that its unit only declares; null if there is none.
Found find_class(const DebugFiles& files, const Die& declaration);

/// Throws if no file has debug information.
void require_debug_information(const DebugFiles& files);

/// `; did you mean "a", "b" or "c"?`, or nothing if there are no candidates.
std::string nearest_names(std::string_view name, std::vector<std::string> candidates);

std::string file_name(std::string_view path);

/// `player.c:12`
std::string source_words(const Die& die);

}  // namespace retap::inline probes
