#include "workload_files.hpp"

#include <fmt/os.h>
#include <linux/input.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <utility>

#include "bare_loop.hpp"
#include "import/open_input.hpp"
#include "model/record.hpp"
#include "support/numbers.hpp"
#include "take/take_writer.hpp"

namespace retap::test {
namespace {

/// A pad's buttons, padded to whole lines of eight bytes.
std::string key_mask() {
  std::string mask;
  for (int byte = 0; byte < BTN_GAMEPAD / 8 + 2; ++byte) {
    mask += byte > 0 && byte % 8 == 0 ? "\nB: 01" : "";
    mask += byte < BTN_GAMEPAD / 8 ? " 00" : " 7f";
  }
  return mask;
}

void write_log(const std::string& path, int jitter_us) {
  constexpr std::array kCodes{ABS_X,      ABS_Y,     ABS_RX,     ABS_RY,    ABS_Z,  ABS_RZ,
                              BTN_A,      BTN_B,     BTN_X,      BTN_Y,     BTN_TL, BTN_TR,
                              BTN_SELECT, BTN_START, BTN_THUMBL, BTN_THUMBR};
  auto out = fmt::output_file(path);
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

}  // namespace

WorkloadFiles::WorkloadFiles(int jitter_us)
    : folder_(std::filesystem::temp_directory_path() / fmt::format("retap-w-{}", getpid())) {
  std::filesystem::create_directory(folder_);
  write_log(path("w.evemu"), jitter_us);
}

WorkloadFiles::~WorkloadFiles() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string WorkloadFiles::path(std::string_view name) const {
  return fmt::format("{}/{}", folder_, name);
}

void WorkloadFiles::write(std::string_view name, std::string_view text) const {
  fmt::output_file(path(name)).print("{}", text);
}

void WorkloadFiles::import() const {
  copy_records(*open_input(path("w.evemu")), *create_take(path("w.take"), true));
}

}  // namespace retap::test
