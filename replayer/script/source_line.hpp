#pragma once

#include <string>

#include "retap/error.hpp"

namespace retap {

/// Where something was written, and how. Empty for what was made in code.
struct SourceLine {
  Place place{};
  std::string text{};  ///< without its indentation
};

/// Calls `work`, and puts an `Error` that has no line of its own at `place`.
template <typename Work>
auto blame(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.place().line != 0) throw;
    throw Error(place, error.what());
  }
}

}  // namespace retap
