#include "hop_runs.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace retap::test {
namespace {

double childrens_seconds() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

}  // namespace

/// The game's copies outlive their parents by a moment, so this process adopts them and counts them
/// too.
Usage run_on_hop(const WorkloadFiles& files, const std::string& arguments, int status,
                 bool names_game) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const std::string line =
      fmt::format("cd '{}' && exec time -q -o peak -f %M '{}' {} {} >out 2>err", files.path("."),
                  RETAP_PROGRAM, arguments, names_game ? "-- '" RETAP_HOP "' 300" : "");
  const double before = childrens_seconds();
  const int end = std::system(line.c_str());
  while (wait(nullptr) > 0) {
  }
  if (!WIFEXITED(end) || WEXITSTATUS(end) != status)
    throw std::runtime_error("this failed: " + line);
  double kibibytes = 0;
  std::ifstream(files.path("peak")) >> kibibytes;
  return {childrens_seconds() - before, kibibytes / 1024};
}

void write_play(const WorkloadFiles& files, int seconds) {
  const std::string line =
      fmt::format("cd '{0}' && '{1}' {2} 60 >p.txt && '{3}' import p.txt -o {2}.take >out",
                  files.path("."), RETAP_WRITE_PLAY, seconds, RETAP_PROGRAM);
  if (std::system(line.c_str()) != 0) throw std::runtime_error("this failed: " + line);
}

}  // namespace retap::test
