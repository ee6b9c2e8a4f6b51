// What ten times the bindings cost, from the file to a test's verdict.

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "workload_files.hpp"

namespace retap::test {
namespace {

/// Ten times this many come near the largest file that is read.
constexpr int kFewBindings = 900;

/// A file is `top`, and then `each` for every number {0}, with one of 2048 buttons for {1}.
struct Shape {
  std::string_view top;
  std::string_view each;
};

constexpr std::array<Shape, 9> kShapes{{
    {"", "[[bind]]\naction='a{0}'\ncontrol='{1}'\n"},
    {"", "[[bind]]\naction='a{0}'\ncontrol='pad.a'\n"},
    {"[action.a]\ntype='axis'\n", "[[bind]]\naction='a'\ncontrol='{1}'\nspeed=2\n"},
    {"", "[action.a{0}]\ntype='axis'\n[[bind]]\naction='a{0}'\ncontrol='pad.leftx'\n"},
    {"start=['c0']\n", "[context.c{0}]\n[[bind]]\ncontext='c{0}'\naction='a{0}'\ncontrol='{1}'\n"},
    {"start=['default','menu']\n", "[[bind]]\naction='a{0}'\ncontrol='pad.a'\n"},
    {"", "[[bind]]\naction='a{0}'\nchord=['pad.a','{1}']\n"},
    {"", "[[bind]]\naction='a{0}'\nsequence=['pad.a','{1}']\n"},
    {"", "[action.a{0}]\nblocked_by='t{0}'\n[[bind]]\naction='a{0}'\ncontrol='{1}'\n"},
}};

double cpu_seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double cpu_seconds_for(const WorkloadFiles& files, const Shape& shape, int bindings) {
  std::string text(shape.top);
  for (int index = 0; index < bindings; ++index) {
    text += fmt::format(fmt::runtime(shape.each), index,
                        fmt::format("joy{}.button{}", index / 128 % 16 + 1, index % 128));
  }
  files.write("many.toml", text);
  const std::string line =
      fmt::format("exec '{}' test '{}' >/dev/null", RETAP_PROGRAM, files.path("many.retap"));
  const double before = cpu_seconds_of_children();
  if (std::system(line.c_str()) != 0) throw std::runtime_error("this failed: " + line);
  return cpu_seconds_of_children() - before;
}

/// Gives the shape that grows most.
void ten_times_the_bindings(benchmark::State& state) {
  const WorkloadFiles files;
  files.write("many.retap",
              "bindings many.toml\ntest \"t\"\nat 0ms tap pad.a\nat 10ms tap joy.button1\n"
              "at 100ms move pad.leftx to 1\nat 200ms blur\nexpect once input:pad.a\n");
  std::array<std::array<double, 2>, kShapes.size()> least{};
  least.fill({HUGE_VAL, HUGE_VAL});
  while (state.KeepRunning()) {
    for (std::size_t shape = 0; shape < kShapes.size(); ++shape) {
      auto& [few, many] = least[shape];
      few = std::min(few, cpu_seconds_for(files, kShapes[shape], kFewBindings));
      many = std::min(many, cpu_seconds_for(files, kShapes[shape], 10 * kFewBindings));
    }
  }
  double most = 0;
  for (const auto& [few, many] : least) most = std::max(most, many / few);
  state.counters["x_the_cpu"] = most;
}

BENCHMARK(ten_times_the_bindings)->Iterations(5)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace retap::test
