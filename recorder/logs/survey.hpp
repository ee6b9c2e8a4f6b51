#pragma once

#include <map>

#include "logs/log_parser.hpp"

namespace retap {

/// What a first pass over a whole log finds.
struct Survey {
  /// Those that have events, by their index in the parser. What the log does not say about one is
  /// guessed from its events.
  std::map<std::size_t, EvdevDescription> devices;
  Micros first_time = Micros::max();
};

Survey survey_log(LogParser& parser, Notices& notices);

}  // namespace retap
