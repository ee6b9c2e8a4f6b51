#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trials/trials.hpp"

namespace retap {

/// What `git bisect` is told of a commit. The numbers are the exit statuses of `git bisect run`.
enum class Mark : std::uint8_t { good = 0, bad = 1, skip = 125 };

std::string_view mark_name(Mark mark);

struct Marking {
  Mark mark = Mark::good;
  std::string why{};                   ///< its first line is enough for a list
  std::vector<std::size_t> failing{};  ///< indices into the tests
  bool broke = false;                  ///< the game crashed or hung in one of them
};

/// Runs a line of the shell in `folder`. Gives a skip if that fails.
std::optional<Marking> build_in(const std::string& folder, const std::string& command);

/// Bad if any test fails, `xfail` or not, and else a skip if any cannot tell.
Marking mark_by_tests(const std::vector<ScriptTest>& tests, Trials& trials);

}  // namespace retap
