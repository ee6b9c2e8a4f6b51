#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/record.hpp"

namespace retap::inline take {

/// A chunk's records, with like bytes together. A number's low byte is mostly noise and the rest
/// is not, so they compress better apart.
struct Columns {
  std::string tags;
  std::string steps_low;
  std::string steps_high;
  std::string values_low;
  std::string values_high;
  std::string details;
  std::string texts;
};

/// Few enough to stay in the processor's nearest cache.
inline constexpr std::size_t kRecordsPerBatch = 512;

class ColumnWriter {
 public:
  explicit ColumnWriter(Micros start) : time_(start) {}

  /// `record` is valid, and not earlier than `time()`.
  void add(const Record& record);

  [[nodiscard]] Micros time() const { return time_; }
  [[nodiscard]] std::size_t count() const { return columns_.values_low.size(); }
  [[nodiscard]] std::size_t text_bytes() const { return columns_.texts.size(); }
  Columns take() { return std::move(columns_); }

 private:
  Columns columns_;
  Micros time_;
  std::vector<std::uint32_t> last_values_;
};

/// Checks each record as it gives it. Throws `Error`, with no place.
class ColumnReader {
 public:
  /// `header` and `columns` must outlive it. Records lie from `start` to `end`.
  ColumnReader(const TakeHeader& header, const Columns& columns, Micros start, Micros end);

  /// Fills the front of `records`, and returns that part: empty at the end.
  std::span<Record> read(std::span<Record> records);

 private:
  void read_details(Record& record);

  const TakeHeader* header_;
  std::string_view tags_, steps_low_, steps_high_, values_low_, values_high_, details_, texts_;
  Micros time_;
  Micros end_;
  std::vector<std::uint32_t> last_values_;
};

}  // namespace retap::inline take
