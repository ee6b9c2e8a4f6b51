#include "input/inbox.hpp"

#include <optional>
#include <utility>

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
  if (timeline::can_advance() && inbox.pulled_until != timeline::now()) {
    inbox.pulled_until = timeline::now();
    send_captured();
    const std::vector<Sample> pulled = link::pull(timeline::now());
    inbox.samples.insert(inbox.samples.end(), pulled.begin(), pulled.end());
  }
  return inbox.samples;
}

std::vector<Sample> take_samples() {
  peek_samples();
  return std::exchange(lasting<Inbox>().samples, {});
}

}  // namespace retap::preload
