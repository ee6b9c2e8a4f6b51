#pragma once

#include "why/why.hpp"

namespace retap {

/// Safe for a terminal.
std::string format_answer(const Question& question, const Answer& answer);
std::string format_answer_json(const Question& question, const Answer& answer);

}  // namespace retap
