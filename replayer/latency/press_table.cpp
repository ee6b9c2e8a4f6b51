#include "latency/press_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace retap {
namespace {

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

PressTable table_of(const std::vector<RateLatency>& rates, const std::string& press) {
  PressTable table{press};
  for (const RateLatency& rate : rates) {
    const auto found = std::ranges::find(rate.controls, press, &PressLatency::press);
    table.columns.push_back(
        {format_rate(rate.rate), found == rate.controls.end() ? PressLatency{} : *found});
    for (const StageLatency& stage : table.columns.back().control.stages) {
      add_once(table.events, stage.event);
    }
  }
  return table;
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

const std::string& PressTable::last_stage() const {
  const auto picture = std::ranges::find_if(events, [](const std::string& event) {
    return event.starts_with("present:") || event.starts_with("screen:");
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

std::string PressTable::rates_slowed_by(const std::string& event) const {
  std::string rates;
  for (const PressColumn& column : columns) {
    const std::vector<StageDelay>& delays = column.delays(event);
    if (!delays.empty() && summarise(delays).adds_frame) add_to_list(rates, column.rate);
  }
  return rates;
}

std::vector<std::string> PressTable::notes() const {
  std::vector<std::string> notes;
  for (const std::string& event : events) {
    std::string missed;
    bool guessed = false;
    for (const PressColumn& column : columns) {
      const std::int64_t short_by =
          column.control.presses - column.control.unanswered - std::ssize(column.delays(event));
      if (short_by > 0) add_to_list(missed, fmt::format("{} at {}", short_by, column.rate));
      guessed |= column.stage(event) != nullptr && column.stage(event)->guessed;
    }
    if (const std::string slowed = rates_slowed_by(event); !slowed.empty()) {
      notes.push_back(fmt::format("{} adds a frame at {}", event, slowed));
    }
    if (!missed.empty()) {
      notes.push_back(fmt::format("other presses that did not reach {}: {}", event, missed));
    }
    if (guessed) notes.push_back(event + " gave no cause: guessed from the latest press");
  }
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

void add_to_list(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

}  // namespace retap
