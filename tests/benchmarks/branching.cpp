// Questions about a long play of an unchanged game, in replays that draw and hash every frame.

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "workload_files.hpp"

namespace retap::test {
namespace {

struct Usage {
  double seconds = 0;    ///< of all processors
  double mebibytes = 0;  ///< of the largest process
};

double childrens_seconds() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

/// The game's copies outlive their parents by a moment, so this process adopts them and counts them
/// too.
Usage run_on_hop(const WorkloadFiles& files, const std::string& arguments, int status,
                 bool names_game = true) {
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

/// A synthetic play, with frames at 60 Hz.
void write_play(const WorkloadFiles& files, int seconds) {
  const std::string line =
      fmt::format("cd '{0}' && '{1}' {2} 60 >p.txt && '{3}' import p.txt -o {2}.take >out",
                  files.path("."), RETAP_WRITE_PLAY, seconds, RETAP_PROGRAM);
  if (std::system(line.c_str()) != 0) throw std::runtime_error("this failed: " + line);
}

void eaten_press(benchmark::State& state) {
  const WorkloadFiles files;
  write_play(files, 60);
  write_play(files, 600);
  files.write("reach.retap",
              "test t\nrestore 600.take at 9:00\nrun 9:00.1\nexpect value screen.hash != "
              "\"0123456789abcdef\" "
              "at end\n");
  for ([[maybe_unused]] const auto turn : state) {
    const double unit = run_on_hop(files, "replay 600.take -q --rate recorded", 0).seconds;
    const auto measure = [&](const char* name, const std::string& arguments, int status,
                             bool names_game = true) {
      const Usage usage = run_on_hop(files, arguments, status, names_game);
      state.counters[name] = usage.seconds / unit;
      return usage;
    };
    state.counters["replay_s"] = unit;
    measure("reach", "test reach.retap", 0);
    measure("why_at_9", "why 600.take screen:change --at 9:00.8 --rate 30hz", 0);
    measure("latency", "latency 600.take", 0);
    const Usage compare = measure("compare", "compare 600.take --rates 30hz 144hz", 1);
    const Usage why = run_on_hop(files, "why 600.take screen:change --at 7:12.505 --rate 30hz", 0);
    const Usage draft = measure(
        "draft", "draft 600.take --around 7:12.505 --failing --rates 30hz 144hz -o bug.retap", 0);
    const Usage shrink = measure("shrink", "shrink bug.retap -o small.retap", 0, false);
    state.counters["together"] =
        (compare.seconds + why.seconds + draft.seconds + shrink.seconds) / unit;
    const Usage tenth = run_on_hop(files, "compare 60.take --rates 30hz 144hz", 1);
    state.counters["ten_times"] = compare.seconds / tenth.seconds;
    state.counters["MiB"] = compare.mebibytes;
    state.counters["tenth_MiB"] = tenth.mebibytes;
  }
}
BENCHMARK(eaten_press)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace retap::test
