#pragma once

#include <string>

#include "analyses/compare/comparison.hpp"

namespace retap::inline analyses {

std::string_view difference_kind_name(DifferenceKind kind);

/// `state:jumping is missing`, `player.y is 1.5 against 2`.
std::string difference_words(const Difference& difference);

/// A list of what was compared, and one of what was left out and why. The second may be empty.
std::string compared_words(const Coverage& coverage);
std::string left_out_words(const Coverage& coverage);

/// `30hz`, or `144hz (ran at 47.6 Hz)`.
std::string rate_label(const RateComparison& rate);

/// Of a rate at which nothing differs: `the same`, or why that cannot be said.
std::string sameness_words(const RateComparison& rate, const Comparison& comparison);

/// A command that looks closer at the first difference, to paste into a shell.
std::string next_command(const CompareRequest& request, const FirstDifference& first,
                         const std::string& program);

/// The same for a press; empty if no event answers it.
std::string why_line(const CompareRequest& request, const Comparison& comparison,
                     const PressFinding& finding, const std::string& program);
/// The command that makes a test of what goes wrong at this time.
std::string draft_line(const CompareRequest& request, Micros time, const std::string& program);

/// Safe for a terminal. `program` is how the user starts retap.
std::string format_comparison(const CompareRequest& request, const Comparison& comparison,
                              const std::string& program);
std::string format_comparison_json(const CompareRequest& request, const Comparison& comparison,
                                   const std::string& program);

}  // namespace retap::inline analyses
