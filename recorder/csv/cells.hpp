#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace retap {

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

}  // namespace retap
