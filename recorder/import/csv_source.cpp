#include "import/csv_source.hpp"

#include <fmt/core.h>

#include <cassert>
#include <cmath>
#include <limits>

#include "import/csv_map.hpp"
#include "import/csv_table.hpp"
#include "import/foreign_formats.hpp"
#include "import/log_clock.hpp"
#include "support/names.hpp"

namespace retap::inline recorder {
namespace {

constexpr std::size_t kCsvBatch = 4096;

class CsvSource final : public RecordSource {
 public:
  CsvSource(CsvMap map, std::unique_ptr<CsvTable> table, const Warn& warn)
      : map_(std::move(map)),
        table_(std::move(table)),
        numbers_(table_->delimiter(), map_.decimal_mark),
        warnings_(warn) {
    assert(map_.counts_per_one.size() == map_.header.channels.size());
    if (!map_.time_column.empty()) time_index_ = table_->index_of(map_.time_column);
    for (const Channel& channel : map_.header.channels) {
      columns_.push_back({table_->index_of(channel.label), channel.rest});
    }
    row_ = table_->next();
    if (row_ == nullptr)
      throw Error({table_->lines().place().file}, "there are no rows under the header");
    first_in_units_ = time_in_units();
  }

  [[nodiscard]] const TakeHeader& header() const override { return map_.header; }
  [[nodiscard]] Micros end_time() const override { return clock_.now(); }

  [[nodiscard]] std::optional<Micros> first_time() const override {
    return time_index_ ? std::optional(to_micros(first_in_units_)) : std::nullopt;
  }

  std::span<const Record> read() override {
    records_.clear();
    for (; row_ != nullptr && records_.size() < kCsvBatch; row_ = table_->next(), ++rows_) {
      const Micros time =
          clock_.at(to_micros(time_in_units() - first_in_units_), table_->lines(), warnings_);
      for (std::uint32_t index = 0; index < columns_.size(); ++index) read_cell(index, time);
      records_.push_back({.time = time, .kind = RecordKind::frame});
    }
    if (row_ == nullptr) warnings_.finish(table_->lines().place().file);
    return records_;
  }

 private:
  struct Column {
    std::size_t cell;
    std::int32_t value;
  };

  [[noreturn]] void fail(const std::string& column, const std::string& cause) const {
    throw Error(table_->lines().place(),
                fmt::format("in the column {}, {}", excerpt(column), cause));
  }

  double number_in(const std::string& cell, const std::string& column) {
    try {
      return numbers_.read(cell);
    } catch (const Error& error) {
      fail(column, error.cause());
    }
  }

  double time_in_units() {
    if (!time_index_) return static_cast<double>(rows_);
    const std::string& cell = (*row_)[*time_index_];
    if (cell.empty()) fail(map_.time_column, "the time is missing");
    const double units = number_in(cell, map_.time_column);
    const double per_unit =
        map_.frame_rate ? 1e6 / map_.frame_rate->to_double() : map_.micros_per_unit;
    if (std::abs(units) * per_unit >= static_cast<double>(kNever.count())) {
      fail(map_.time_column, excerpt(cell) + " is over 140 years; is the map's unit right?");
    }
    return units;
  }

  /// Frames fall where those of the same rate do in a replay.
  [[nodiscard]] Micros to_micros(double units) const {
    return Micros{std::llround(map_.frame_rate
                                   ? std::floor(units * 1e6 / map_.frame_rate->to_double())
                                   : units * map_.micros_per_unit)};
  }

  /// An empty cell changes nothing.
  void read_cell(std::uint32_t index, Micros time) {
    const Channel& channel = map_.header.channels[index];
    Column& column = columns_[index];
    const std::string& cell = (*row_)[column.cell];
    if (cell.empty()) return;
    const std::int32_t value = channel.type == ChannelType::button
                                   ? level_in(cell, channel)
                                   : counts_in(cell, channel, map_.counts_per_one[index]);
    if (value == column.value) return;
    if (value < channel.min || value > channel.max) {
      warnings_.add(
          "values out of range", table_->lines().place(),
          fmt::format("in the column {}, {} is outside the map's range, and reads as its end",
                      excerpt(channel.label), excerpt(cell)));
    }
    if (channel.type != ChannelType::relative) column.value = value;
    records_.push_back({.time = time, .index = index, .value = value});
  }

  std::int32_t level_in(const std::string& cell, const Channel& channel) {
    const std::string word = lower_case(cell);
    if (word == "true" || word == "false") return word == "true" ? 1 : 0;
    return number_in(cell, channel.label) != 0 ? 1 : 0;
  }

  std::int32_t counts_in(const std::string& cell, const Channel& channel, std::int32_t per_one) {
    const double counts = number_in(cell, channel.label) * per_one;
    if (std::abs(counts) > std::numeric_limits<std::int32_t>::max()) {
      fail(channel.label, excerpt(cell) + " is too large; is the map's range right?");
    }
    if (per_one == 1 && counts != std::round(counts)) {
      fail(channel.label, excerpt(cell) + " is not whole; give the column its decimals in the map");
    }
    return static_cast<std::int32_t>(std::lround(counts));
  }

  CsvMap map_;
  std::unique_ptr<CsvTable> table_;
  CellNumbers numbers_;
  ImportWarnings warnings_;
  LogClock clock_{Micros{0}};
  std::optional<std::size_t> time_index_;
  std::vector<Column> columns_;                    ///< by channel
  const std::vector<std::string>* row_ = nullptr;  ///< the next to be read
  std::int64_t rows_ = 0;
  double first_in_units_ = 0;
  std::vector<Record> records_;
};

}  // namespace

std::unique_ptr<RecordSource> open_csv(const std::string& path, const OpenOptions& options) {
  if (options.map.empty()) {
    refuse_foreign_script(path);
    if (!looks_like_table(path)) return nullptr;
    throw Error({path},
                "a CSV file needs a map of its columns to controls: give --map FILE, or in a "
                "script `play FILE map FILE`");
  }
  CsvMap map = load_csv_map(options.map);
  std::vector<std::string> wanted;
  if (!map.time_column.empty()) wanted.push_back(map.time_column);
  for (const Channel& channel : map.header.channels) wanted.push_back(channel.label);
  auto table = std::make_unique<CsvTable>(path, wanted);
  if (table->has_header())
    return std::make_unique<CsvSource>(std::move(map), std::move(table), options.warn);
  refuse_foreign_script(path);
  if (!looks_like_table(path)) return nullptr;
  throw Error({path}, fmt::format("no header names a column of {}, such as {}", options.map,
                                  excerpt(wanted.front())));
}

}  // namespace retap::inline recorder
