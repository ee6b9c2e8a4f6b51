#include "csv/cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logs/notices.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"
#include "text/scanner.hpp"

namespace retap {
namespace {

/// Moves `row` from an opening quote to just after the closing one, if there is one.
bool take_quoted_cell(std::string_view& row, std::string& cell) {
  while (row.starts_with('"')) {
    const std::size_t close = row.find('"', 1);
    if (close == std::string_view::npos) return false;
    const bool doubled = row.substr(close + 1).starts_with('"');
    cell += row.substr(1, doubled ? close : close - 1);
    row.remove_prefix(close + 1);
  }
  return true;
}

/// Whether `whole` is such as `1,234,567`.
bool has_thousands(std::string_view whole, char separator) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole.starts_with('0')) return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole.size() - i) % 4 == 0 ? whole[i] != separator : !is_digit(whole[i])) return false;
  }
  return true;
}

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

}  // namespace

bool split_cells(std::string_view row, char delimiter, std::vector<std::string>& cells) {
  cells.clear();
  while (true) {
    std::string& cell = cells.emplace_back();
    while (row.starts_with(' ')) row.remove_prefix(1);
    if (!take_quoted_cell(row, cell)) return false;
    const std::size_t end = row.find(delimiter);
    cell += row.substr(0, end);
    cell = trim_blanks(cell);
    if (end == std::string_view::npos) return true;
    row.remove_prefix(end + 1);
  }
}

std::string column_key(std::string_view name) {
  std::string key = lower_case(trim_blanks(name));
  std::ranges::replace_if(
      key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return key;
}

char CellNumbers::mark_of(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (mark_ || last == std::string_view::npos) return mark_.value_or(usual_mark_);
  const char mark = cell[last];
  if (mark != usual_mark_ && has_thousands(cell, mark)) {
    throw Error(
        fmt::format(R"({} may be a fraction or thousands; say decimal = "." or "," in the map)",
                    excerpt(cell)));
  }
  return *(mark_ = mark);
}

double CellNumbers::read(std::string_view cell) {
  const char mark = mark_of(cell);
  plain_ = cell.substr(cell.starts_with('+') ? 1 : 0);
  if (has_thousands(cell.substr(0, cell.find(mark)), other_mark(mark))) {
    std::erase(plain_, other_mark(mark));
  } else if (plain_.find(other_mark(mark)) != std::string::npos) {
    throw Error(
        fmt::format(R"({} is not a number with "{}" as its decimal mark)", excerpt(cell), mark));
  }
  std::ranges::replace(plain_, mark, '.');
  const std::optional<double> number = parse_number(plain_);
  if (!number) throw Error(excerpt(cell) + " is not a number");
  return *number;
}

}  // namespace retap
