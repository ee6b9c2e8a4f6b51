// One synthetic play in each format: a pad whose stick starts at a quarter to the right has its
// south button pressed, its stick pushed up, and the button released.
#pragma once

#include <string>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {

inline std::string synthetic_pad(const std::string& format) {
  return read_whole_file(source_path("tests/fuzz/corpus/" + format + "/synthetic_pad"));
}

inline const std::string kEvemuPad = synthetic_pad("evemu");
inline const std::string kEvtestPad = synthetic_pad("evtest");
inline const std::string kLibinputPad = synthetic_pad("libinput");
inline const std::string kGeteventPad = synthetic_pad("getevent");

}  // namespace retap::test
