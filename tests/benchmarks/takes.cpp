// W as an evemu log: how large a take it makes, and how fast.

#include <evemu.h>

#include <ctime>
#include <filesystem>
#include <utility>

#include "bare_loop.hpp"
#include "base/handle.hpp"
#include "import/open_input.hpp"
#include "take/take_writer.hpp"
#include "workload_files.hpp"

namespace retap::test {
namespace {

double per_sample(std::uint64_t total) {
  return static_cast<double>(total) / static_cast<double>(workload().size());
}

void imported_take(benchmark::State& state) {
  const WorkloadFiles files;
  while (state.KeepRunning()) files.import();
  state.counters["bytes_a_sample"] = per_sample(std::filesystem::file_size(files.path("w.take")));
}

/// Its chunks are closed as a live recording closes them, but by the samples' own clock.
void live_take(benchmark::State& state) {
  constexpr std::chrono::milliseconds kChunkPeriod{200};
  const WorkloadFiles files(250);
  while (state.KeepRunning()) {
    const auto source = open_input(files.path("w.evemu"));
    TakeEncoder encoder(files.path("w.take"));
    Micros chunk_end = kChunkPeriod;
    for (auto records = source->read(); !records.empty(); records = source->read()) {
      for (const Record& record : records) {
        if (record.time > chunk_end) {
          encoder.close_chunk(source->header(), std::exchange(chunk_end, chunk_end + kChunkPeriod));
        }
        encoder.add(source->header(), {&record, 1});
      }
    }
    encoder.finish(source->header(), source->end_time());
    state.counters["bytes_a_sample"] = per_sample(encoder.take_bytes().size());
  }
}

void evemu_import(benchmark::State& state) {
  const WorkloadFiles files;
  std::clock_t ours = 0;
  std::clock_t theirs = 0;
  while (state.KeepRunning()) {
    const std::clock_t start = std::clock();
    files.import();
    const std::clock_t middle = std::clock();
    const Handle<std::FILE, std::fclose> file(std::fopen(files.path("w.evemu").c_str(), "re"));
    const Handle<evemu_device, evemu_delete> device(evemu_new(nullptr));
    evemu_read(device.get(), file.get());
    std::size_t events = 0;
    for (input_event event{}; evemu_read_event(file.get(), &event) > 0;) ++events;
    if (events < workload().size()) state.SkipWithError("libevemu stopped early");
    ours += middle - start;
    theirs += std::clock() - middle;
  }
  state.counters["x_faster_than_libevemu"] =
      static_cast<double>(theirs) / static_cast<double>(ours);
}

BENCHMARK(imported_take)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(live_take)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(evemu_import)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace retap::test
