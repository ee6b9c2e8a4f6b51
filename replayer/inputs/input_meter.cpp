#include "inputs/input_meter.hpp"

#include <algorithm>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"
#include "playback/record_feed.hpp"

namespace retap {
namespace {

std::int64_t samples_of(const InputStep& step) {
  const std::int64_t parts = std::max<int>(step.control.count, 1);
  if (step.verb == InputVerb::tap) return 2 * parts;
  return parts * std::max<std::int64_t>(
                     std::chrono::ceil<std::chrono::milliseconds>(step.duration).count(), 1);
}

}  // namespace

InputSize InputMeter::measure(const ScriptTest& test) {
  if (test.settings.restore) return measure(without_restore(test));
  InputSize size;
  for (const TimedLine& line : test.lines) {
    InputSize own{is_wait(line) ? 0 : 1};
    if (const InputStep* step = input_of(line)) own = {samples_of(*step), step->duration};
    if (const auto* take = std::get_if<PlayStep>(&line.step)) {
      own = blame(line.source.place, [&] { return measure(*take); });
    }
    size = {size.samples + own.samples, std::max(size.end, line.at.offset + own.end)};
  }
  return size;
}

InputSize InputMeter::measure(const PlayStep& take) {
  const std::tuple key(take.path, take.from, take.to.value_or(kNever));
  if (const auto known = takes_.find(key); known != takes_.end()) return known->second;
  RecordFeed feed({take.path, {take.map}, {}, take.from, take.to}, {.commands = true});
  InputSize size;
  for (; feed.peek() != nullptr; feed.pop()) ++size.samples;
  size.end = feed.default_end() - kRunTail;
  return takes_[key] = size;
}

}  // namespace retap
