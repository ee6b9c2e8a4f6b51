// An optimiser leaves a function in several forms, and each call must count once:
//
// - Its own code, and clones of that for some arguments. Each is entered at its first instruction.
// - Inlined copies. GCC marks where each begins with a row of the line table that points at the
//   function's name. It keeps a row for each duplicate when it unrolls a loop, but only one entry,
//   so the rows count. Clang has no such rows, and there a copy's first statement counts.
// - A part that was split off, which the function's head calls or has inlined. That is no call.

#include "probes/call_sites.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace retap::inline probes {
namespace {

struct LineRow {
  Dwarf_Addr address = 0;
  int line = 0;
  int column = 0;
  std::string_view file{};
  bool ends_prologue = false;
};

/// The rows that begin a statement in a function's code, in order within each of its ranges.
std::vector<LineRow> statements_of(const Die& function) {
  std::vector<LineRow> rows;
  Dwarf_Lines* table = nullptr;
  std::size_t size = 0;
  if (dwarf_getsrclines(function.unit().get(), &table, &size) != 0) return rows;
  const auto address_of = [&](std::size_t index) {
    Dwarf_Addr address = 0;
    dwarf_lineaddr(dwarf_onesrcline(table, index), &address);
    return address;
  };
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0;
       (next = dwarf_ranges(function.get(), next, &base, &start, &end)) > 0;) {
    std::size_t index = 0;
    for (std::size_t past = size; index < past;) {
      const std::size_t middle = (index + past) / 2;
      if (address_of(middle) < start) {
        index = middle + 1;
      } else {
        past = middle;
      }
    }
    for (; index < size && address_of(index) < end; ++index) {
      Dwarf_Line* line = dwarf_onesrcline(table, index);
      bool is_statement = false;
      bool is_past_end = false;
      dwarf_linebeginstatement(line, &is_statement);
      dwarf_lineendsequence(line, &is_past_end);
      const char* file = dwarf_linesrc(line, nullptr, nullptr);
      if (!is_statement || is_past_end || file == nullptr) continue;
      LineRow& row = rows.emplace_back(LineRow{.address = address_of(index), .file = file});
      dwarf_lineno(line, &row.line);
      dwarf_linecol(line, &row.column);
      dwarf_lineprologueend(line, &row.ends_prologue);
    }
  }
  return rows;
}

std::string_view last_name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_split_part(const DebugFile& file, const Found& copy) {
  if (copy.die == copy.function) {
    const std::string_view symbol = file.symbol_at(*entry_of(copy.die));
    // A deleting destructor calls the plain one.
    return symbol.find(".part.") != std::string_view::npos ||
           (copy.die.name().starts_with('~') && symbol.ends_with("D0Ev"));
  }
  return copy.die.number(DW_AT_call_line) == copy.die.number(DW_AT_decl_line) &&
         copy.die.number(DW_AT_call_column) == copy.die.number(DW_AT_decl_column);
}

/// The addresses of GCC's marks for these inlined copies, which are all in one function.
std::multiset<std::uint64_t> marked_entries(const std::vector<Found>& inlined) {
  std::multiset<std::uint64_t> marks;
  const Die& sample = inlined.front().die;
  const Die& function = inlined.front().function;
  const std::optional<std::uint64_t> column = sample.number(DW_AT_decl_column);
  if (!column) return marks;
  const std::vector<LineRow> rows = statements_of(function);
  const std::string_view file = last_name_in(sample.source_file());
  const bool is_recursive = function.declaration() == sample.declaration();
  for (const LineRow& row : rows) {
    if (std::cmp_equal(row.line, sample.number(DW_AT_decl_line).value_or(0)) &&
        std::cmp_equal(row.column, *column) && last_name_in(row.file) == file &&
        (!is_recursive || &row != rows.data())) {
      marks.insert(row.address);
    }
  }
  return marks;
}

/// By the source, since the code of a later one may have been moved out of a loop.
std::optional<std::uint64_t> first_statement_of(const Die& inlined) {
  std::vector<LineRow> rows = statements_of(inlined);
  std::erase_if(rows, [&](const LineRow& row) {
    return last_name_in(row.file) != last_name_in(inlined.source_file()) ||
           std::cmp_less(row.line, inlined.number(DW_AT_decl_line).value_or(1));
  });
  // Those of the functions that it has inlined in turn may stand anywhere in the file.
  for (const Die& inner : inlined.children(DW_TAG_inlined_subroutine)) {
    for (LineRow& row : rows) {
      if (dwarf_haspc(inner.get(), row.address) != 1) continue;
      row.line = static_cast<int>(inner.number(DW_AT_call_line).value_or(row.line));
    }
  }
  if (rows.empty()) return entry_of(inlined);
  return std::ranges::min(rows, {},
                          [](const LineRow& row) { return std::pair(row.line, row.address); })
      .address;
}

void add_inlined_sites(const DebugFile& file, const std::vector<Found>& inlined,
                       std::vector<CallSite>& sites) {
  std::multiset<std::uint64_t> marks = marked_entries(inlined);
  const bool has_marks = !marks.empty();
  for (const Found& copy : inlined) {
    const std::optional<std::uint64_t> entry = has_marks || copy.die.has(DW_AT_entry_pc)
                                                   ? entry_of(copy.die)
                                                   : first_statement_of(copy.die);
    const auto mark = entry ? marks.find(*entry) : marks.end();
    const bool is_marked = mark != marks.end();
    if (is_marked) marks.erase(mark);
    if (entry && (is_marked || !has_marks) && !is_split_part(file, copy))
      sites.push_back({copy, *entry});
  }
  // The rest are duplicates, each of the copy whose code comes next.
  for (const std::uint64_t mark : marks) {
    const auto distance = [&](const Found& copy) {
      std::uint64_t least = UINT64_MAX;
      Dwarf_Addr base = 0;
      Dwarf_Addr start = 0;
      Dwarf_Addr end = 0;
      for (std::ptrdiff_t next = 0;
           (next = dwarf_ranges(copy.die.get(), next, &base, &start, &end)) > 0;) {
        if (mark < end || mark == start) least = std::min(least, start - std::min(start, mark));
      }
      return least;
    };
    const Found& copy = *std::ranges::min_element(inlined, {}, distance);
    if (!is_split_part(file, copy)) sites.push_back({copy, mark});
  }
}

}  // namespace

std::vector<CallSite> find_call_sites(const DebugFiles& files, const std::vector<Found>& copies) {
  // Each unit that has an inline function describes it, though the linker keeps one's code.
  using Code = std::pair<std::uint32_t, std::uint64_t>;
  std::map<Code, Die> describers;
  std::map<Code, std::vector<Found>> inlined;
  std::vector<CallSite> sites;
  for (const Found& copy : copies) {
    const Code code{copy.file, *entry_of(copy.function)};
    if (describers.try_emplace(code, copy.function).first->second != copy.function) continue;
    if (copy.die != copy.function) {
      inlined[code].push_back(copy);
    } else if (!is_split_part(*files[copy.file], copy)) {
      sites.push_back({copy, code.second});
    }
  }
  for (const auto& [code, within] : inlined) add_inlined_sites(*files[code.first], within, sites);
  std::erase_if(
      sites, [&](const CallSite& site) { return files[site.file]->code_at(site.address).empty(); });
  return sites;
}

std::uint64_t after_prologue(const Die& function) {
  const std::vector<LineRow> rows = statements_of(function);
  const std::uint64_t entry = *entry_of(function);
  auto row = std::ranges::find_if(rows, &LineRow::ends_prologue);
  if (row == rows.end())
    row = std::ranges::find_if(rows, [&](const LineRow& other) { return other.address > entry; });
  return row != rows.end() ? row->address : entry;
}

}  // namespace retap::inline probes
