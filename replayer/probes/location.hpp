#pragma once

#include <optional>
#include <vector>

#include "integrations/traps/reading.hpp"
#include "probes/debug_file.hpp"

namespace retap::inline probes {

using Steps = std::vector<Step>;

inline Steps operator+(Steps first, const Steps& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Combines the top of the stack with a constant.
inline Steps with_constant(Op op, std::uint64_t constant) {
  return {{Op::constant, constant}, {op}};
}

/// Where the game is when a variable is read.
struct Standpoint {
  const DebugFiles& files;
  std::uint32_t file = 0;
  Die function{};  ///< whose code is running; null between frames
  std::uint64_t address = 0;
};

/// Where a variable is. An optimiser may scatter it over registers and memory, or drop parts of it.
struct Location {
  enum class Kind : std::uint8_t {
    memory,   ///< the steps give its address
    value,    ///< they give its bits
    pointer,  ///< it points into `target`, which has no address
  };

  struct Piece {
    Kind kind = Kind::memory;
    Steps steps{};
    std::int64_t first_bit = 0;
    std::int64_t bits = INT64_MAX;
    Die target{};
    std::int64_t target_byte = 0;
  };

  std::vector<Piece> pieces{};
  bool is_per_thread = false;

  static Location at(Steps address) { return {{{Kind::memory, std::move(address)}}}; }

  /// The one that holds all of these bits; null if none does.
  [[nodiscard]] const Piece* piece_of(std::int64_t first_bit, std::int64_t bits) const;
};

Location locate(const Standpoint& standpoint, const Die& variable);

/// Whether an argument is stored in its place only by the function's first instructions.
bool needs_prologue(const Die& parameter);

/// From an object's address to that of its virtual base; empty if that is not known.
std::optional<Steps> steps_to_base(const Standpoint& standpoint, const Die& inheritance);

}  // namespace retap::inline probes
