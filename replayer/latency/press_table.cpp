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
    notes.push_back(guessed +
                    " gave no cause: guessed from the oldest press that waited, the worst reading");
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

}  // namespace retap
