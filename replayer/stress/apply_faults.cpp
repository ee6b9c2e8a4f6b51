#include <algorithm>
#include <map>

#include "inputs/timeline.hpp"
#include "stress/faults.hpp"

namespace retap {
namespace {

/// No game can answer during a hitch, so limits in time grow by its length.
void allow_for_hitch(Claim& claim, Micros length) {
  Delay* limit = nullptr;
  if (auto* each = std::get_if<EachClaim>(&claim)) limit = &each->within;
  auto* latency = std::get_if<LatencyClaim>(&claim);
  if (latency != nullptr &&
      (latency->relation == Relation::less || latency->relation == Relation::at_most)) {
    limit = &latency->limit;
  }
  if (limit != nullptr && !limit->in_frames) limit->amount += length.count();
}

void add_hitch(ScriptTest& test, const Fault& fault) {
  const auto stall = [&](Rate& rate) {
    if (rate.kind != RateKind::steady) return;
    rate.kind = RateKind::hitch;
    rate.hitch_at = fault.hitch_at;
    rate.hitch_for = fault.hitch_for;
  };
  std::ranges::for_each(test.settings.rates, stall);
  for (Expectation& expectation : test.expectations) {
    std::ranges::for_each(expectation.on, stall);
    allow_for_hitch(expectation.claim, fault.hitch_for);
  }
  for (TimedLine& line : test.lines) {
    if (auto* wait = std::get_if<WaitStep>(&line.step)) wait->within += fault.hitch_for;
  }
}

}  // namespace

ScriptTest with_faults(const ScriptTest& test, std::span<const std::size_t> kept,
                       std::span<const Fault> faults) {
  ScriptTest faulty{test.name, test.settings, {}, test.expectations, test.source};
  std::map<std::size_t, const Fault*> by_line;
  for (const Fault& fault : faults) {
    if (fault.replaces) {
      by_line[*fault.replaces] = &fault;
    } else {
      faulty.lines.insert(faulty.lines.end(), fault.lines.begin(), fault.lines.end());
    }
  }
  for (const std::size_t index : kept) {
    if (const auto fault = by_line.find(index); fault != by_line.end()) {
      const std::vector<TimedLine>& lines = fault->second->lines;
      faulty.lines.insert(faulty.lines.end(), lines.begin(), lines.end());
      continue;
    }
    TimedLine& line = faulty.lines.emplace_back(test.lines[index]);
    // A wait that counts from the line above begins no later than that line now does.
    if (is_wait(line) && by_line.contains(index - 1) && line.at == test.lines[index - 1].at) {
      for (const TimedLine& above : by_line[index - 1]->lines) {
        line.at.offset = std::min(line.at.offset, above.at.offset);
      }
    }
  }
  for (const Fault& fault : faults) {
    if (fault.hitch_for > Micros{0}) add_hitch(faulty, fault);
  }
  sort_lines(faulty.lines);
  return faulty;
}

}  // namespace retap
