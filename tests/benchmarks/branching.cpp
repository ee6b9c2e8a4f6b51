// Questions about a long play of an unchanged game, in replays that draw and hash every frame.

#include <benchmark/benchmark.h>

#include "hop_runs.hpp"

namespace retap::test {
namespace {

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
