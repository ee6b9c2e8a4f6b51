#include <fmt/core.h>

#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "latency/press_table.hpp"

namespace retap {
namespace {

constexpr std::int64_t kLongestBar = 14;

template <typename Cell>
TableRow press_row(const PressTable& table, const std::string& label, Cell cell) {
  TableRow cells{printable(label)};
  for (const PressColumn& column : table.columns) cells.push_back(cell(column));
  return cells;
}

std::string delay_cell(const std::vector<StageDelay>& delays) {
  if (delays.empty()) return "never";
  const auto [time, frames, added] = summarise(delays);
  const auto millis = [](Micros span) { return static_cast<double>(span.count()) / 1000; };
  return fmt::format("{:.1f}/{:.1f}/{:.1f}ms {}/{}/{}f", millis(time.median), millis(time.p95),
                     millis(time.worst), frames.median, frames.p95, frames.worst);
}

std::string drops_note(const PressLatency& control) {
  std::string reasons;
  for (const auto& [reason, count] : control.drops) {
    add_to_list(reasons, fmt::format("{} {}", count, printable(reason)));
  }
  return reasons.empty() ? "" : fmt::format(" ({})", reasons);
}

std::string presses_cell(const PressColumn& column) {
  return fmt::format("{}, {} unanswered{}", column.control.presses, column.control.unanswered,
                     drops_note(column.control));
}

std::string first_unanswered_cell(const PressColumn& column) {
  const std::optional<PressPlace>& press = column.control.first_unanswered;
  if (!press) return {};
  return "at " + format_time(press->time) +
         (press->phase == 0 ? "" : fmt::format(", in phase {}", press->phase));
}

void add_histogram(const PressTable& table, std::vector<TableRow>& rows) {
  const std::string& event = table.last_stage();
  const Micros longest = table.longest(event);
  rows.push_back({"  to " + printable(event)});
  const Histogram empty = make_histogram({}, longest);
  for (std::int64_t bar = 0; bar < std::ssize(empty.counts); ++bar) {
    const std::string label = fmt::format("    under {}", format_time(empty.width * (bar + 1)));
    rows.push_back(press_row(table, label, [&](const PressColumn& column) {
      const std::vector<StageDelay>& all = column.delays(event);
      const std::int64_t count = make_histogram(all, longest).counts[bar];
      if (count == 0) return std::string();
      const std::int64_t length = (count * kLongestBar + std::ssize(all) - 1) / std::ssize(all);
      return fmt::format("{} {}", std::string(length, '#'), count);
    }));
  }
}

std::string table_text(const PressTable& table) {
  std::vector<TableRow> rows{
      press_row(table, table.press, [](const PressColumn& column) { return column.rate; })};
  for (const std::string& event : table.events) {
    rows.push_back(press_row(table, "  " + event, [&](const PressColumn& column) {
      return delay_cell(column.delays(event));
    }));
  }
  rows.push_back(press_row(table, "  presses", presses_cell));
  if (table.most_unanswered() > 0) {
    rows.push_back(press_row(table, "  first unanswered", first_unanswered_cell));
  }
  add_histogram(table, rows);
  std::string text = format_table(rows);
  for (const std::string& note : table.notes()) text += "  " + printable(note) + '\n';
  return text + '\n';
}

}  // namespace

std::string format_latency(const std::vector<RateLatency>& rates) {
  const std::vector<PressTable> tables = tables_by_press(rates);
  if (tables.empty()) return "There is no press to measure.\n";

  std::string text =
      "Simulated latency from a press to the frame that saw each stage: median/95th "
      "percentile/worst,\nin milliseconds and in frames (f).\n\n";
  if (const int phases = most_phases(rates); phases > 1) {
    text += fmt::format("Each press counts once in each of {} phases.\n\n", phases);
  }
  std::string idle;
  for (const PressTable& table : tables) {
    const PressLatency& control = table.columns.front().control;
    if (table.events.empty()) {
      add_to_list(idle, fmt::format("{} {}{}", table.press, control.presses, drops_note(control)));
    } else {
      text += table_text(table);
    }
  }
  for (const RateLatency& rate : rates) {
    if (!rate.pace.is_own()) continue;
    text += fmt::format("At {} the game paced itself: {}.\n", format_rate(rate.rate),
                        format_pace(rate.pace));
  }
  if (!idle.empty()) text += fmt::format("Presses that led to no event: {}\n", idle);
  return text;
}

}  // namespace retap
