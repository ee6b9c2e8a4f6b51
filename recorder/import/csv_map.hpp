#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/take_header.hpp"

namespace retap::inline recorder {

/// What a map file says about a CSV file's columns.
struct CsvMap {
  /// Each channel's label is the name of its column.
  TakeHeader header;
  std::vector<std::int32_t> counts_per_one;  ///< by channel: the raw value of a cell that says 1

  std::string time_column;  ///< if empty, rows count as frames
  double micros_per_unit = 1;
  std::optional<Fixed> frame_rate;  ///< given if the time is in frames
  std::optional<char> decimal_mark;
};

/// Throws `Error`.
CsvMap load_csv_map(const std::string& path);

}  // namespace retap::inline recorder
