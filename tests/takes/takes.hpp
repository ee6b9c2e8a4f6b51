#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "import/open_input.hpp"
#include "retap/sample.hpp"
#include "support/scratch.hpp"

namespace retap {

void PrintTo(const Record& record, std::ostream* out);

}  // namespace retap

namespace retap::test {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Lines = std::vector<std::string>;

/// A whole take in memory.
struct Take final : RecordSink {
  TakeHeader header;
  std::vector<Record> records;
  Micros end{};
  std::shared_ptr<std::deque<std::string>> texts = std::make_shared<std::deque<std::string>>();

  void add(Record record);
  void write(const TakeHeader& grown, std::span<const Record> more) override;
  void finish(const TakeHeader& whole, Micros end_time) override;
};

Take load_take(const std::string& path, const OpenOptions& options = {});
void save_take(const Take& take, const std::string& path);
Take take_from_text(std::string_view text);

/// A pad with a stick's axis (channel 0), A (1), a hat (2) and a trigger (3), and no records.
Take pad_take();

/// That pad with A held throughout, and its stick moving every 5 ms.
Take moving_pad_take(Micros length);

/// Any devices, channels and kinds of record, with extreme values among them.
Take random_take(std::uint64_t seed, int records);

/// A take whose checksums are right, whatever its one chunk holds.
std::string forged_take(const TakeHeader& header, std::string_view packed_chunk);
std::string zstd_of(const std::string& bytes);

/// Such as `105ms pad.a 1` and `0 present pad`.
std::string describe(const Sample& sample);
Lines samples_of(const Take& take);

/// The message of the `Error` that `work` throws; empty if it throws none.
std::string error_of(const std::function<void()>& work);

}  // namespace retap::test
