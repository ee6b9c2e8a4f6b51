#pragma once

#include <functional>

#include "probes/location.hpp"
#include "probes/lookup.hpp"
#include "probes/value_format.hpp"

// Follows an expression through the game's types, and so finds the steps that read it. All throw
// `Error`, with no place.

namespace retap::inline probes {

class OptimisedOut : public Error {
 public:
  using Error::Error;
};

/// How to get one value.
struct Reading {
  Steps steps{};
  Yield yield = Yield::number;
  std::uint32_t size = 0;
  ValueFormat format{};
};

/// `function` is the copy whose arguments may be named, or null.
Reading compile_reading(const Standpoint& standpoint, const Die& function,
                        const Expression& expression);

/// Whether any argument that the expression may use needs `after_prologue`.
bool has_argument_on_stack(const Die& function);

/// What an expression leads on to: `hero.x` and `hero.y` of `hero`, each with its type.
struct Outline {
  std::string type;
  std::vector<std::pair<std::string, std::string>> members{};
};

Outline outline_of(const DebugFiles& files, const Expression& expression);

}  // namespace retap::inline probes
