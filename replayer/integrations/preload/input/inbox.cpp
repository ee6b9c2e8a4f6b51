#include "input/inbox.hpp"

#include <algorithm>
#include <optional>

#include "input/capture.hpp"
#include "libc/lasting.hpp"
#include "link/link.hpp"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

struct Inbox {
  std::vector<Sample> samples;
  std::optional<Micros> pulled_until;
};

}  // namespace

const std::vector<Sample>& peek_samples() {
  auto& inbox = lasting<Inbox>();
  // An idle game's clock creeps up to its frame, and one request covers all of the way.
  const Micros until = timeline::horizon();
  if (timeline::can_advance() && inbox.pulled_until != until) {
    inbox.pulled_until = until;
    send_captured();
    const std::vector<Sample> pulled = link::pull(until);
    inbox.samples.insert(inbox.samples.end(), pulled.begin(), pulled.end());
  }
  return inbox.samples;
}

std::vector<Sample> take_samples() {
  peek_samples();
  std::vector<Sample>& waiting = lasting<Inbox>().samples;
  const auto later = std::ranges::find_if(
      waiting, [](const Sample& sample) { return sample.time > timeline::now(); });
  std::vector<Sample> due(waiting.begin(), later);
  waiting.erase(waiting.begin(), later);
  return due;
}

}  // namespace retap::preload
