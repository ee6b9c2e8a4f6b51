#pragma once

#include <string>

#include "workload_files.hpp"

namespace retap::test {

struct Usage {
  double seconds = 0;    ///< of all processors
  double mebibytes = 0;  ///< of the largest process
};

/// Runs retap, which must exit with `status`. `names_game` adds hop, with a crowd of 300.
Usage run_on_hop(const WorkloadFiles& files, const std::string& arguments, int status,
                 bool names_game = true);

/// Writes SECONDS.take: a synthetic play, with frames at 60 Hz.
void write_play(const WorkloadFiles& files, int seconds);

}  // namespace retap::test
