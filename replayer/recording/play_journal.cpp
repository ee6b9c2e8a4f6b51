#include "recording/play_journal.hpp"

#include <algorithm>

namespace retap {

void PlayJournal::add(RecordKind kind, Micros time, std::string text) {
  entries_.push_back({{.time = time, .kind = kind}, std::move(text)});
}

void PlayJournal::write_until(Micros time, const TakeHeader& header, RecordSink& sink) {
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.record.time; });
  std::vector<Record> due;
  for (Entry& entry : entries_) {
    if (entry.record.time > time) break;
    entry.record.text = entry.text;
    due.push_back(entry.record);
  }
  sink.write(header, due);
  entries_.erase(entries_.begin(), entries_.begin() + std::ssize(due));
}

}  // namespace retap
