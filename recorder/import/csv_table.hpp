#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_file.hpp"

namespace retap::inline recorder {

inline constexpr std::string_view kCsvDelimiters = ",;\t|";

/// Splits a row into cells without quotes or blanks around them. False if it ends inside quotes.
bool split_cells(std::string_view row, char delimiter, std::vector<std::string>& cells);

/// A column's name as it is compared: `Raw X`, `raw-x` and `RAW_X` are all `raw_x`.
std::string column_key(std::string_view name);

/// Reads the numbers of one file, whose decimal mark may be a point or a comma.
class CellNumbers {
 public:
  /// Unless `decimal_mark` is given, the first number that is beyond doubt decides it.
  CellNumbers(char delimiter, std::optional<char> decimal_mark)
      : usual_mark_(delimiter == ';' ? ',' : '.'), mark_(decimal_mark) {}

  /// Throws `Error`, with no place.
  double read(std::string_view cell);

 private:
  char mark_of(std::string_view cell);

  char usual_mark_;
  std::optional<char> mark_;
  std::string plain_;
};

/// Whether the file starts, after any title, with rows that have as many cells as each other.
bool looks_like_table(const std::string& path);

/// The rows of a CSV file, from its header on.
class CsvTable {
 public:
  /// The header is the row near the top that has most of these columns, whatever its delimiter.
  CsvTable(const std::string& path, const std::vector<std::string>& wanted);

  /// Whether any of the wanted columns was found.
  [[nodiscard]] bool has_header() const { return !columns_.empty(); }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] const LineReader& lines() const { return lines_; }

  /// Throws `Error` unless the header has it exactly once.
  [[nodiscard]] std::size_t index_of(const std::string& column) const;

  /// The cells of the next row that is not blank, a comment or the header again; null at the end.
  /// Throws `Error` for a row that does not fit the header.
  const std::vector<std::string>* next();

 private:
  bool read_row();

  LineReader lines_;
  char delimiter_ = ',';
  Place header_place_;
  std::vector<std::string> columns_;  ///< as `column_key` gives them
  std::vector<std::string> cells_;
};

}  // namespace retap::inline recorder
