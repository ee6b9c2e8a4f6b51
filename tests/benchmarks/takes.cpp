// W as an evemu log: how large a take it makes, and how fast.

#include <evemu.h>
#include <fmt/os.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <filesystem>

#include "bare_loop.hpp"
#include "files/open_input.hpp"
#include "live/handle.hpp"
#include "model/copy_records.hpp"
#include "support/numbers.hpp"
#include "take/take_encoder.hpp"
#include "take/take_writer.hpp"

namespace retap::test {
namespace {

/// The log and a place for its take, which are both removed afterwards.
struct WorkloadFiles {
  /// Each report is put off by up to `jitter_us`, as a real device's is.
  explicit WorkloadFiles(int jitter_us) {
    constexpr std::array kCodes{ABS_X,      ABS_Y,     ABS_RX,     ABS_RY,    ABS_Z,  ABS_RZ,
                                BTN_A,      BTN_B,     BTN_X,      BTN_Y,     BTN_TL, BTN_TR,
                                BTN_SELECT, BTN_START, BTN_THUMBL, BTN_THUMBR};
    auto out = fmt::output_file(log);
    out.print("# EVEMU 1.3\nN: Synthetic pad\nI: 0003 0000 0000 0000\nB: 01{}\n", key_mask());
    for (int axis = 0; axis < PadChange::kFirstButton; ++axis) {
      out.print("A: {:02x} {} 0 0 0\n", kCodes[axis],
                axis < PadChange::kFirstTrigger ? "-32768 32767" : "0 255");
    }
    SplitMix64 random(1);
    Micros report{};
    std::int64_t time = 0;
    const auto print = [&](int type, int code, int value) {
      out.print("E: {}.{:06} {:04x} {:04x} {:04}\n", time / 1'000'000, time % 1'000'000, type, code,
                value);
    };
    for (const PadChange& change : workload()) {
      if (std::exchange(report, change.time) != change.time) {
        print(EV_SYN, SYN_REPORT, 0);
        time = report.count() + static_cast<std::int64_t>(random.next() % (jitter_us + 1));
      }
      print(change.control < PadChange::kFirstButton ? EV_ABS : EV_KEY, kCodes[change.control],
            change.value);
    }
  }
  WorkloadFiles(const WorkloadFiles&) = delete;
  WorkloadFiles& operator=(const WorkloadFiles&) = delete;
  ~WorkloadFiles() {
    std::remove(log.c_str());
    std::remove(take.c_str());
  }

  /// A pad's buttons, padded to whole lines of eight bytes.
  static std::string key_mask() {
    std::string mask;
    for (int byte = 0; byte < BTN_GAMEPAD / 8 + 2; ++byte) {
      mask += byte > 0 && byte % 8 == 0 ? "\nB: 01" : "";
      mask += byte < BTN_GAMEPAD / 8 ? " 00" : " 7f";
    }
    return mask;
  }

  void import() const { copy_records(*open_input(log), *create_take(take, true)); }

  std::string log = std::filesystem::temp_directory_path() / fmt::format("retap-{}.log", getpid());
  std::string take = log + ".take";
};

double per_sample(std::uint64_t total) {
  return static_cast<double>(total) / static_cast<double>(workload().size());
}

void imported_take(benchmark::State& state) {
  const WorkloadFiles files(0);
  while (state.KeepRunning()) files.import();
  state.counters["bytes_a_sample"] = per_sample(std::filesystem::file_size(files.take));
}

/// Its chunks are closed as a live recording closes them, but by the samples' own clock.
void live_take(benchmark::State& state) {
  constexpr std::chrono::milliseconds kChunkPeriod{200};
  const WorkloadFiles files(250);
  while (state.KeepRunning()) {
    const auto source = open_input(files.log);
    TakeEncoder encoder(files.take);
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
  const WorkloadFiles files(0);
  std::clock_t ours = 0;
  std::clock_t theirs = 0;
  while (state.KeepRunning()) {
    const std::clock_t start = std::clock();
    files.import();
    const std::clock_t middle = std::clock();
    const Handle<std::FILE, std::fclose> file(std::fopen(files.log.c_str(), "re"));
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
