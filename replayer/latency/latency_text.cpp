#include <fmt/core.h>

#include <algorithm>

#include "latency/latency_report.hpp"
#include "text/words.hpp"
#include "trace/table.hpp"

namespace retap {
namespace {

constexpr std::int64_t kLongestBar = 14;

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

/// One control's presses, with a column for each rate.
class PressTable {
 public:
  PressTable(const std::vector<RateLatency>& rates, const std::string& press) : press_(press) {
    for (const RateLatency& rate : rates) {
      const auto found = std::ranges::find(rate.controls, press, &PressLatency::press);
      columns_.push_back(
          {format_rate(rate.rate), found == rate.controls.end() ? PressLatency{} : *found});
      for (const StageLatency& stage : columns_.back().control.stages)
        add_once(events_, stage.event);
    }
  }

  [[nodiscard]] bool has_stages() const { return !events_.empty(); }

  [[nodiscard]] std::string text() const {
    std::vector<TableRow> rows{row(press_, [](const Column& column) { return column.rate; })};
    for (const std::string& event : events_) {
      rows.push_back(row("  " + printable(event),
                         [&](const Column& column) { return delay_cell(column.stage(event)); }));
    }
    rows.push_back(row("  presses", [&](const Column& column) { return presses_cell(column); }));
    add_histogram(rows);
    return format_table(rows) + notes() + '\n';
  }

  /// For a control that led to nothing.
  [[nodiscard]] std::string brief() const {
    const PressLatency& control = columns_.front().control;
    return fmt::format("{} {}{}", press_, control.presses, drops_note(control));
  }

 private:
  struct Column {
    std::string rate;
    PressLatency control;

    [[nodiscard]] const StageLatency* stage(const std::string& event) const {
      const auto found = std::ranges::find(control.stages, event, &StageLatency::event);
      return found == control.stages.end() ? nullptr : &*found;
    }
  };

  template <typename Cell>
  [[nodiscard]] TableRow row(const std::string& label, Cell cell) const {
    TableRow cells{label};
    for (const Column& column : columns_) cells.push_back(cell(column));
    return cells;
  }

  static std::string delay_cell(const StageLatency* stage) {
    if (stage == nullptr) return "never";
    const auto [time, frames, adds_frame] = summarise(stage->delays);
    const auto millis = [](Micros span) { return static_cast<double>(span.count()) / 1000; };
    return fmt::format("{:.1f}/{:.1f}/{:.1f}ms {}/{}/{}f", millis(time.median), millis(time.p95),
                       millis(time.worst), frames.median, frames.p95, frames.worst);
  }

  static std::string drops_note(const PressLatency& control) {
    std::vector<std::string> reasons;
    for (const auto& [reason, count] : control.drops) {
      reasons.push_back(fmt::format("{} {}", count, printable(reason)));
    }
    return reasons.empty() ? "" : fmt::format(" ({})", joined(reasons));
  }

  static std::string presses_cell(const Column& column) {
    return fmt::format("{}, {} unanswered{}", column.control.presses, column.control.unanswered,
                       drops_note(column.control));
  }

  void add_histogram(std::vector<TableRow>& rows) const {
    const auto is_picture = [](const std::string& event) { return event.starts_with("present:"); };
    const auto picture = std::ranges::find_if(events_, is_picture);
    const std::string& event = picture == events_.end() ? events_.back() : *picture;
    const auto delays = [&](const Column& column) {
      const StageLatency* stage = column.stage(event);
      return stage == nullptr ? std::vector<StageDelay>{} : stage->delays;
    };
    Micros longest{};
    for (const Column& column : columns_) {
      for (const StageDelay& delay : delays(column)) longest = std::max(longest, delay.time);
    }
    rows.push_back({"  to " + printable(event)});
    const Histogram empty = make_histogram({}, longest);
    for (std::int64_t bar = 0; bar < std::ssize(empty.counts); ++bar) {
      const std::string label = fmt::format("    under {}", format_time(empty.width * (bar + 1)));
      rows.push_back(row(label, [&](const Column& column) {
        const std::vector<StageDelay> all = delays(column);
        const std::int64_t count = make_histogram(all, longest).counts[bar];
        if (count == 0) return std::string();
        const std::int64_t length = (count * kLongestBar + std::ssize(all) - 1) / std::ssize(all);
        return fmt::format("{} {}", std::string(length, '#'), count);
      }));
    }
  }

  [[nodiscard]] std::string notes() const {
    std::string lines;
    for (const std::string& event : events_) {
      std::vector<std::string> slowed;
      std::vector<std::string> missed;
      bool guessed = false;
      for (const Column& column : columns_) {
        const StageLatency* stage = column.stage(event);
        const std::int64_t short_by = column.control.presses - column.control.unanswered -
                                      (stage == nullptr ? 0 : std::ssize(stage->delays));
        if (short_by > 0) missed.push_back(fmt::format("{} at {}", short_by, column.rate));
        if (stage != nullptr && summarise(stage->delays).adds_frame) slowed.push_back(column.rate);
        guessed |= stage != nullptr && stage->guessed;
      }
      const std::string name = printable(event);
      if (!slowed.empty()) lines += fmt::format("  {} adds a frame at {}\n", name, joined(slowed));
      if (!missed.empty()) {
        lines += fmt::format("  other presses that did not reach {}: {}\n", name, joined(missed));
      }
      if (guessed)
        lines += fmt::format("  {} gave no cause: guessed from the latest press\n", name);
    }
    return lines;
  }

  std::string press_;
  std::vector<Column> columns_;
  std::vector<std::string> events_;
};

}  // namespace

std::string format_latency(const std::vector<RateLatency>& rates) {
  std::vector<std::string> presses;
  for (const RateLatency& rate : rates) {
    for (const PressLatency& control : rate.controls) add_once(presses, control.press);
  }
  if (presses.empty()) return "There is no press to measure.\n";

  std::string text =
      "Simulated latency from a press to the frame that saw each stage: median/95th "
      "percentile/worst,\nin milliseconds and in frames (f).\n\n";
  std::vector<std::string> idle;
  for (const std::string& press : presses) {
    const PressTable table(rates, press);
    if (table.has_stages()) {
      text += table.text();
    } else {
      idle.push_back(table.brief());
    }
  }
  if (!idle.empty()) text += fmt::format("Presses that led to no event: {}\n", joined(idle));
  return text;
}

}  // namespace retap
