#include "analyses/latency/latency_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/latency/latency.hpp"
#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "trace/event.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
namespace {

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

PressTable table_of(const std::vector<RateLatency>& rates, const std::string& press) {
  PressTable table{press};
  for (const RateLatency& rate : rates) {
    const auto found = std::ranges::find(rate.controls, press, &PressLatency::press);
    table.columns.push_back({rate.label(), found == rate.controls.end() ? PressLatency{} : *found});
    for (const StageLatency& stage : table.columns.back().control.stages) {
      add_once(table.events, stage.event);
    }
  }
  return table;
}

/// `a frame at 30hz, 60hz, 2 frames at 144hz`
std::string added_words(const PressTable& table, const std::string& event) {
  std::string words;
  std::int64_t last = 0;
  for (const PressColumn& column : table.columns) {
    const std::int64_t added = column.frames_added(event);
    if (added == 0) continue;
    add_to_list(words, (added == last ? "" : frames_words(added) + " at ") + column.rate);
    last = added;
  }
  return words;
}

/// The presses that had an answer, but not this one: `2 at 30hz, 1 at 60hz`.
std::string missed_words(const PressTable& table, const std::string& event) {
  std::string words;
  for (const PressColumn& column : table.columns) {
    const std::int64_t short_by =
        column.control.presses - column.control.unanswered - std::ssize(column.delays(event));
    if (short_by > 0) add_to_list(words, fmt::format("{} at {}", short_by, column.rate));
  }
  return words;
}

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

Json place_json(const std::optional<PressPlace>& press, int phases) {
  if (!press) return nullptr;
  return {{"t_us", press->time.count()}, {"phase", format_phase({press->phase, phases})}};
}

Json stage_json(const StageLatency& stage) {
  const DelaySummary summary = summarise(stage.delays);
  const Histogram histogram = make_histogram(stage.delays, summary.time.worst);
  return {{"event", stage.event},
          {"answered", stage.delays.size()},
          {"guessed", stage.guessed},
          {"frames_added", summary.frames_added},
          {"median_us", summary.time.median.count()},
          {"p95_us", summary.time.p95.count()},
          {"worst_us", summary.time.worst.count()},
          {"median_frames", summary.frames.median},
          {"p95_frames", summary.frames.p95},
          {"worst_frames", summary.frames.worst},
          {"histogram", {{"width_us", histogram.width.count()}, {"counts", histogram.counts}}}};
}

}  // namespace

const StageLatency* PressColumn::stage(const std::string& event) const {
  const auto found = std::ranges::find(control.stages, event, &StageLatency::event);
  return found == control.stages.end() ? nullptr : &*found;
}

const std::vector<StageDelay>& PressColumn::delays(const std::string& event) const {
  static const std::vector<StageDelay> none;
  const StageLatency* found = stage(event);
  return found == nullptr ? none : found->delays;
}

std::int64_t PressColumn::frames_added(const std::string& event) const {
  return delays(event).empty() ? 0 : summarise(delays(event)).frames_added;
}

const std::string& PressTable::last_stage() const {
  const auto picture = std::ranges::find_if(events, [](const std::string& event) {
    return stage_in(event) == EventStage::present || stage_in(event) == EventStage::screen;
  });
  return picture == events.end() ? events.back() : *picture;
}

Micros PressTable::longest(const std::string& event) const {
  Micros longest{};
  for (const PressColumn& column : columns) {
    for (const StageDelay& delay : column.delays(event)) longest = std::max(longest, delay.time);
  }
  return longest;
}

std::int64_t PressTable::most_unanswered() const {
  std::int64_t most = 0;
  for (const PressColumn& column : columns) most = std::max(most, column.control.unanswered);
  return most;
}

std::int64_t PressTable::frames_added(const std::string& event) const {
  std::int64_t most = 0;
  for (const PressColumn& column : columns) most = std::max(most, column.frames_added(event));
  return most;
}

std::vector<std::string> PressTable::notes() const {
  std::vector<std::string> notes;
  std::map<std::string, std::string> events_by_misses;
  std::string guessed;
  for (const std::string& event : events) {
    if (frames_added(event) > 0) notes.push_back(event + " adds " + added_words(*this, event));
    if (const std::string misses = missed_words(*this, event); !misses.empty()) {
      add_to_list(events_by_misses[misses], event);
    }
    const auto was_guessed = [&](const PressColumn& column) {
      return column.stage(event) != nullptr && column.stage(event)->guessed;
    };
    if (std::ranges::any_of(columns, was_guessed)) add_to_list(guessed, event);
  }
  for (const auto& [misses, missed] : events_by_misses) {
    notes.push_back(fmt::format("other presses that did not reach {}: {}", missed, misses));
  }
  if (!guessed.empty())
    notes.push_back(guessed + " gave no cause: found by branching without each press");
  return notes;
}

std::vector<PressTable> tables_by_press(const std::vector<RateLatency>& rates) {
  std::vector<std::string> presses;
  for (const RateLatency& rate : rates) {
    for (const PressLatency& control : rate.controls) add_once(presses, control.press);
  }
  std::vector<PressTable> tables;
  tables.reserve(presses.size());
  for (const std::string& press : presses) tables.push_back(table_of(rates, press));
  return tables;
}

int most_phases(const std::vector<RateLatency>& rates) {
  return std::ranges::max_element(rates, {}, &RateLatency::phases)->phases;
}

std::string frames_words(std::int64_t frames) {
  return frames == 1 ? "a frame" : fmt::format("{} frames", frames);
}

void add_to_list(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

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
  for (const std::string& note : rates.front().notes) text += "note: " + printable(note) + '\n';
  if (!idle.empty()) text += fmt::format("Presses that led to no event: {}\n", idle);
  return text;
}

std::string format_latency_json(const std::vector<RateLatency>& rates) {
  Json list = Json::array();
  for (const RateLatency& rate : rates) {
    Json controls = Json::array();
    for (const PressLatency& control : rate.controls) {
      Json stages = Json::array();
      for (const StageLatency& stage : control.stages) stages.push_back(stage_json(stage));
      controls.push_back({{"press", control.press},
                          {"presses", control.presses},
                          {"unanswered", control.unanswered},
                          {"first_unanswered", place_json(control.first_unanswered, rate.phases)},
                          {"drops", control.drops},
                          {"stages", stages}});
    }
    list.push_back({{"rate", format_rate(rate.rate)},
                    {"real_hz", rate.pace.hertz()},
                    {"phases", rate.phases},
                    {"controls", controls}});
  }
  return Json{{"rates", list}}.line();
}

}  // namespace retap::inline analyses
