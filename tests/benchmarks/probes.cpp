// What probes add to a replay, and what it costs to look them up in a large program.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "hop_runs.hpp"

namespace retap::test {
namespace {

/// Ten values, three thresholds, three arguments and four calls.
std::string twenty_probes() {
  std::string flags;
  for (const char* probe : {"game.x",
                            "game.height",
                            "game.rise",
                            "game.crowd_time",
                            "game.has_started",
                            "game.was_up_down",
                            "x = game.x",
                            "height = game.height",
                            "rise = game.rise",
                            "time = game.crowd_time",
                            "state:high = game.height > 30",
                            "state:far = game.x > 300",
                            "state:falling = game.rise < 0",
                            "seconds in move",
                            "jumps in move",
                            "crowd in draw",
                            "state:moves = call move",
                            "state:draws = call draw",
                            "state:reads = call read_input",
                            "state:begins = call make_ball"}) {
    flags += fmt::format(" --probe '{}'", probe);
  }
  return flags;
}

/// The CPU time of the quickest of several runs, without the probes and with them, by turns.
std::pair<double, double> without_and_with(const WorkloadFiles& files, const std::string& arguments,
                                           const std::string& game) {
  const std::string plain = arguments + " -- " + game;
  const std::string probed = arguments + twenty_probes() + " -- " + game;
  std::pair least{HUGE_VAL, HUGE_VAL};
  for (int turn = 0; turn < 7; ++turn) {
    least.first = std::min(least.first, run_on_hop(files, plain, 0, false).seconds);
    least.second = std::min(least.second, run_on_hop(files, probed, 0, false).seconds);
  }
  return least;
}

void probed_replay(benchmark::State& state) {
  const WorkloadFiles files;
  write_play(files, 30);
  for ([[maybe_unused]] const auto turn : state) {
    for (const int crowd : {12, 300}) {
      const auto [plain, probed] = without_and_with(files, "replay 30.take -q --rate recorded",
                                                    fmt::format("'{}' {}", RETAP_HOP, crowd));
      state.counters[fmt::format("percent_at_{}", crowd)] = 100 * (probed / plain - 1);
      state.counters[fmt::format("replay_s_at_{}", crowd)] = plain;
    }
  }
}
BENCHMARK(probed_replay)->Iterations(1)->Unit(benchmark::kSecond);

/// Links hop with copies of one unit of C++ until it has 100 MB of entries, and gives their size.
double write_large_game(const WorkloadFiles& files) {
  files.write("unit.cpp",
              "#include <map>\n#include <regex>\n#include <sstream>\n"
              "static std::map<std::string, std::regex> rules;\n"
              "[[gnu::used]] static bool obeys(const std::string& name, const char* rule) {\n"
              "  return std::regex_match(name, rules.emplace(name, rule).first->second);\n}\n");
  const std::string line = fmt::format(
      R"(cd '{}' && entries() {{ size -A $1 | awk '$1 == ".debug_info" {{print $2}}'; }} &&
         c++ -g -O2 -c unit.cpp && cc -g -O2 -c '{}' $(sdl2-config --cflags) &&
         c++ hop.o $(yes unit.o | head -n $((100000000 / $(entries unit.o) + 1))) -o large $(sdl2-config --libs) &&
         entries large >size)",
      files.path("."), RETAP_HOP_SOURCE);
  if (std::system(line.c_str()) != 0) throw std::runtime_error("this failed: " + line);
  double bytes = 0;
  std::ifstream(files.path("size")) >> bytes;
  return bytes;
}

void probe_lookup(benchmark::State& state) {
  const WorkloadFiles files;
  state.counters["debug_info_MB"] = write_large_game(files) / 1e6;
  const std::string test = "run 50ms\nat 0ms tap key.up\nexpect once input:key.up\n";
  files.write("one.retap", "test t\n" + test);
  std::string many = "rates 30hz 60hz 144hz\n";
  for (int index = 0; index < 10; ++index) many += fmt::format("test t{}\n{}", index, test);
  files.write("thirty.retap", many);
  for ([[maybe_unused]] const auto turn : state) {
    for (const char* runs : {"one", "thirty"}) {
      const auto [plain, probed] =
          without_and_with(files, fmt::format("test -j2 {}.retap", runs), "./large");
      state.counters[fmt::format("{}_s", runs)] = probed - plain;
    }
  }
}
BENCHMARK(probe_lookup)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace retap::test
