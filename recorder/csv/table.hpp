#pragma once

#include <string>
#include <vector>

#include "base/input_file.hpp"

namespace retap {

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

}  // namespace retap
