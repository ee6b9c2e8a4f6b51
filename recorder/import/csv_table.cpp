#include "import/csv_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "import/warnings.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"
#include "text/scanner.hpp"

namespace retap::inline recorder {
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

namespace {

constexpr std::int64_t kLastLineOfAHeader = 100;

std::vector<std::string> header_keys(std::string_view line, char delimiter) {
  if (line.starts_with('#')) line.remove_prefix(1);  // as NumPy writes a header
  std::vector<std::string> cells;
  split_cells(line, delimiter, cells);
  std::ranges::transform(cells, cells.begin(), column_key);
  return cells;
}

/// Up to the last one that holds anything.
std::size_t filled_cells(const std::vector<std::string>& cells) {
  const auto filled = [](const std::string& cell) { return !cell.empty(); };
  return cells.rend() - std::find_if(cells.rbegin(), cells.rend(), filled);
}

/// A spreadsheet's `#N/A` at the start of a whole row is no comment.
bool is_remark(const std::vector<std::string>& cells, std::size_t columns) {
  const std::string& first = cells.front();
  return first.starts_with("```") || first.starts_with("# ") ||
         (first.starts_with('#') && cells.size() != columns);
}

bool starts_like_number(const std::string& cell) {
  return !cell.empty() && (is_digit(cell.front()) || cell.front() == '-');
}

}  // namespace

bool looks_like_table(const std::string& path) {
  for (const char delimiter : kCsvDelimiters) {
    LineReader lines(path);
    std::vector<std::string> cells;
    std::size_t count_before = 0;
    for (auto line = lines.next(); line && lines.line_number() <= kLastLineOfAHeader;
         line = lines.next()) {
      if (trim_blanks(*line).empty() || line->starts_with('#')) continue;
      split_cells(trim_blanks(*line), delimiter, cells);
      if (cells.size() > 1 && cells.size() == count_before &&
          2 * std::ranges::count_if(cells, starts_like_number) >= std::ssize(cells)) {
        return true;
      }
      count_before = cells.size();
    }
  }
  return false;
}

CsvTable::CsvTable(const std::string& path, const std::vector<std::string>& wanted) : lines_(path) {
  LineReader top(path);
  std::ptrdiff_t most = 0;
  for (auto line = top.next(); line && top.line_number() <= kLastLineOfAHeader; line = top.next()) {
    for (const char delimiter : kCsvDelimiters) {
      std::vector<std::string> keys = header_keys(*line, delimiter);
      const auto found = std::ranges::count_if(wanted, [&keys](const std::string& column) {
        return std::ranges::count(keys, column_key(column)) > 0;
      });
      if (found <= most) continue;
      most = found;
      columns_ = std::move(keys);
      delimiter_ = delimiter;
      header_place_ = top.place();
    }
  }
  while (lines_.line_number() < header_place_.line && lines_.next()) {
  }
}

std::size_t CsvTable::index_of(const std::string& column) const {
  const std::string key = column_key(column);
  const auto count = std::ranges::count(columns_, key);
  if (count == 0) {
    throw Error(header_place_, fmt::format("the map's column {} is not in this header{}",
                                           excerpt(column), did_you_mean(key, columns_)));
  }
  if (count > 1)
    throw Error(header_place_, fmt::format("{} columns are called {}", count, excerpt(column)));
  return std::ranges::find(columns_, key) - columns_.begin();
}

const std::vector<std::string>* CsvTable::next() {
  while (read_row()) {
    const std::size_t filled = filled_cells(cells_);
    if (filled == 0 || is_remark(cells_, columns_.size())) continue;
    if (filled > columns_.size() || cells_.size() < filled_cells(columns_)) {
      const bool commas = filled > columns_.size() && delimiter_ == ',';
      throw Error(lines_.place(),
                  fmt::format("this row has {} cells, but the header has {}{}", cells_.size(),
                              columns_.size(),
                              commas ? "; a decimal comma needs quotes around its number" : ""));
    }
    cells_.resize(columns_.size());
    if (!std::ranges::equal(cells_, columns_, {}, column_key)) return &cells_;
  }
  return nullptr;
}

bool CsvTable::read_row() {
  const auto first = lines_.next();
  if (!first) return false;
  if (split_cells(*first, delimiter_, cells_)) return true;
  const Place start = lines_.place();
  std::string row(*first);
  // A cell in quotes goes on over lines until its quotes are even.
  for (bool open = true; open;) {
    const auto more = lines_.next();
    if (!more || row.size() > kMaxLineBytes)
      throw Error(start, "a quote in this row is never closed");
    row.append("\n").append(*more);
    open = std::ranges::count(*more, '"') % 2 == 0;
  }
  if (!split_cells(row, delimiter_, cells_))
    throw Error(start, "a quote in this row is never closed");
  return true;
}

}  // namespace retap::inline recorder
