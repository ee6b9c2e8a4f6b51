// The program `retap`, from its start to its verdict.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "bare_loop.hpp"
#include "import/open_input.hpp"
#include "retap/bindings_file.hpp"
#include "take/take_writer.hpp"
#include "workload_files.hpp"

namespace retap::test {
namespace {

constexpr std::string_view kSweep = "rates 30hz 60hz 144hz vary(24hz,144hz,seed=7)\nphases 8\n";

struct Cost {
  double seconds = 0;  ///< by the wall clock
  double mebibytes = 0;
};

/// Runs `retap` among the files, and leaves what it prints in `out`. GNU time stands between,
/// since a child of this process would start with the peak memory of this process.
Cost run_retap(const WorkloadFiles& files, std::string_view arguments) {
  const std::string line = fmt::format("cd '{}' && exec time -o peak -f %M '{}' {} >out",
                                       files.path("."), RETAP_PROGRAM, arguments);
  const auto start = std::chrono::steady_clock::now();
  if (std::system(line.c_str()) != 0) throw std::runtime_error("this failed: " + line);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  double kibibytes = 0;
  std::ifstream(files.path("peak")) >> kibibytes;
  return {took.count(), kibibytes / 1024};
}

/// Writes NAME.retap, which plays NAME.take with W's bindings.
void write_script(const WorkloadFiles& files, const std::string& name, std::string_view settings,
                  std::string_view expectations) {
  files.write("w.toml", format_bindings(workload_bindings()));
  files.write(name + ".retap", fmt::format("bindings w.toml\n{}test \"w\"\nat 0ms play {}.take\n{}",
                                           settings, name, expectations));
}

constexpr std::string_view kExpectations =
    "expect count action:button0 > 100\n"
    "expect latency input:pad.a -> action:button0 <= 1 frames\n"
    "expect value move.x <= 1 always\n";

void write_ten_times(const WorkloadFiles& files) {
  const auto take = create_take(files.path("ten.take"), true);
  TakeHeader header;
  Micros shift{};
  for (int turn = 0; turn < 10; ++turn, shift += kWorkloadLength) {
    const auto source = open_input(files.path("w.take"));
    header = source->header();
    for (auto batch = source->read(); !batch.empty(); batch = source->read()) {
      std::vector<Record> records(batch.begin(), batch.end());
      for (Record& record : records) record.time += shift;
      take->write(header, records);
    }
  }
  take->finish(header, shift);
}

void file_to_verdict(benchmark::State& state) {
  const WorkloadFiles files;
  files.import();
  write_script(files, "w", "", kExpectations);
  compare_with_bare_loop(state, [&] { run_retap(files, "test w.retap"); });
}

/// Runs both by turns, and gives the quickest time of each and its highest memory.
std::array<Cost, 2> race(int rounds, const WorkloadFiles& files,
                         const std::array<std::string_view, 2>& arguments) {
  std::array<Cost, 2> best{Cost{HUGE_VAL}, Cost{HUGE_VAL}};
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t side = 0; side < best.size(); ++side) {
      const Cost cost = run_retap(files, arguments[side]);
      best[side] = {std::min(best[side].seconds, cost.seconds),
                    std::max(best[side].mebibytes, cost.mebibytes)};
    }
  }
  return best;
}

void ten_times(benchmark::State& state) {
  const WorkloadFiles files;
  files.import();
  write_ten_times(files);
  write_script(files, "w", "", kExpectations);
  write_script(files, "ten", "", kExpectations);
  while (state.KeepRunning()) {
    const auto [once, ten] = race(7, files, {"test w.retap", "test ten.retap"});
    state.counters["x_the_time"] = ten.seconds / once.seconds;
    state.counters["peak_mib"] = ten.mebibytes;
  }
}

void ten_times_swept(benchmark::State& state) {
  const WorkloadFiles files;
  files.import();
  write_ten_times(files);
  write_script(files, "ten", kSweep,
               fmt::format("{}expect same action:button0 action:chord\n", kExpectations));
  while (state.KeepRunning()) {
    state.counters["peak_mib"] = run_retap(files, "test ten.retap").mebibytes;
  }
}

void short_tests(benchmark::State& state) {
  std::string script = "game platformer\nrates 30hz 60hz 144hz 240hz vary(24hz,144hz,seed=7)\n";
  for (int test = 0; test < 1000; ++test) {
    script += fmt::format(
        "test \"tap {}\"\nat {}us tap pad.a for 10ms\nrun 1s\nexpect once state:jumping\n"
        "expect latency input:pad.a -> present:jump <= 2 frames\n",
        test, 100'000 + test * 37);
  }
  const WorkloadFiles files;
  files.write("short.retap", script);
  while (state.KeepRunning()) {
    const auto [one, two] = race(7, files, {"test short.retap -j1", "test short.retap -j2"});
    state.counters["seconds"] = one.seconds;
    state.counters["x_faster_with_j2"] = one.seconds / two.seconds;
  }
}

void shrink_to_a_chord(benchmark::State& state) {
  const WorkloadFiles files;
  files.import();
  write_script(files, "w", "", "expect no action:chord\n");
  while (state.KeepRunning()) run_retap(files, "shrink w.retap -o small.retap --json");
  const nlohmann::json report = nlohmann::json::parse(std::ifstream(files.path("out")));
  state.counters["inputs_left"] = report.at("inputs").get<double>();
  state.counters["full_replays"] =
      report.at("samples_played").get<double>() / report.at("samples_before").get<double>();
}

void long_take(benchmark::State& state) {
  std::string input;
  for (int second = 0; second < 6000; second += 2) {
    input += fmt::format(
        "at {}s move pad.lstick to 0.9 0.5 over 1s\nat +105ms tap pad.a\n"
        "at +895ms move pad.lstick to -0.9 -0.5 over 1s\nat +105ms tap pad.a\n",
        second);
  }
  const WorkloadFiles files;
  files.write("long.txt", input);
  run_retap(files, "import long.txt -o long.take");
  files.write(
      "long.retap",
      "game platformer\nrates 30hz 60hz 144hz\ntest \"t\"\nat 0s play long.take\nexpect snapshot");
  while (state.KeepRunning()) {
    for (const auto& [name, arguments] :
         {std::pair("compare_mib", "compare long.take --game platformer --rates 30hz 60hz 144hz"),
          std::pair("draft_mib", "draft long.take --game platformer"),
          std::pair("snapshot_mib", "test long.retap --accept")}) {
      state.counters[name] = run_retap(files, arguments).mebibytes;
    }
  }
}

/// Each second of the script has a jump, and lines about it. Gives the kind that grows most.
void ten_times_the_expectations(benchmark::State& state) {
  const WorkloadFiles files;
  while (state.KeepRunning()) {
    for (const std::string_view lines :
         {"expect once state:jumping between {0}s and {1}s",
          "expect count state:jumping == {1} before {1}s", "expect value player.y == 0 at {0}s",
          "expect value player.y > 1 eventually between {0}s and {1}s",
          ("wait state:jumping within 1s as u{0}\nexpect no state:jumping between u{0}+1ms and "
           "u{0}+500ms")}) {
      for (const int seconds : {1000, 10'000}) {
        std::string script = "game platformer\ntest \"t\"\n";
        for (int second = 0; second < seconds; ++second) {
          script += fmt::format("at {}.105s tap pad.a\n", second) +
                    fmt::format(fmt::runtime(lines), second, second + 1) + '\n';
        }
        files.write(fmt::format("{}.retap", seconds), script);
      }
      const auto [few, many] = race(5, files, {"test 1000.retap", "test 10000.retap"});
      state.counters["x_the_time"] =
          std::max<double>(state.counters["x_the_time"], many.seconds / few.seconds);
    }
  }
}

BENCHMARK(long_take)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(ten_times_the_expectations)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(file_to_verdict)->Iterations(30)->UseManualTime()->Unit(benchmark::kMillisecond);
BENCHMARK(ten_times)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(ten_times_swept)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(short_tests)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(shrink_to_a_chord)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace retap::test
