#pragma once

#include <string>

#include "compare/comparison.hpp"

namespace retap {

std::string_view difference_kind_name(DifferenceKind kind);

/// `state:jumping is missing`, `player.y is 1.5 against 2`.
std::string difference_words(const Difference& difference);

/// A command that looks closer at the first difference, to paste into a shell.
std::string next_command(const CompareRequest& request, const FirstDifference& first,
                         const std::string& program);

/// Safe for a terminal. `program` is how the user starts retap.
std::string format_comparison(const CompareRequest& request, const Comparison& comparison,
                              const std::string& program);
std::string format_comparison_json(const CompareRequest& request, const Comparison& comparison,
                                   const std::string& program);

}  // namespace retap
