#include "live/capture.hpp"

#include <algorithm>

namespace retap {

Micros capture(LiveSource& source, RecordSink& take, std::optional<Micros> duration,
               const CaptureProgress& progress) {
  // What waits here is lost to a kill, on top of the chunk that is open.
  constexpr Micros kBatch{5'000};
  const Micros limit = duration.value_or(kNever);

  std::vector<Record> records;
  Micros reached{};
  Micros last_record{};
  for (bool last = false; !last;) {
    // One more read after a stop keeps what was pressed just before it.
    const bool stopped = source.stopped();
    const Micros goal = std::min(source.now() + kBatch, limit);
    records.clear();
    source.read_until(goal, records);
    if (!records.empty()) last_record = records.back().time;
    reached = std::max(std::min(source.now(), limit), last_record);
    take.write(source.header(), records);
    progress(source.header(), records, reached);
    last = stopped || goal == limit;
  }
  take.finish(source.header(), reached);
  return reached;
}

}  // namespace retap
