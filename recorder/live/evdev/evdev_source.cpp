#include "live/evdev_source.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include "base/signals.hpp"
#include "base/system.hpp"
#include "live/evdev/seating.hpp"
#include "live/sdl/game_window.hpp"

namespace retap {
namespace {

class EvdevSource final : public LiveSource {
 public:
  explicit EvdevSource(const EvdevSourceOptions& options)
      : seating_(options, header_), start_(monotonic_now()) {
    if (options.game_window) window_.emplace();
  }

  [[nodiscard]] const TakeHeader& header() const override { return header_; }
  [[nodiscard]] Micros now() const override { return monotonic_now() - start_; }

  [[nodiscard]] bool stopped() const override {
    return StopSignals::received() || (window_ && window_->closed());
  }

  void read_until(Micros time, std::vector<Record>& records) override {
    // The kernel stamps the events and the nodes' threads read them, so this pace costs nothing.
    constexpr Micros kLongestSleep{5'000};
    while (read(records) < time && !stopped()) {
      std::this_thread::sleep_for(std::min(time - now(), kLongestSleep));
    }
  }

  bool send(DeviceId /*device*/, const Output& /*output*/) override { return false; }

 private:
  struct Waiting {
    EvdevSeat* seat;
    NodeEvent event;
  };

  /// Appends all that every device did up to the time that it returns. What is stamped later
  /// waits, since another device may yet have something earlier.
  Micros read(std::vector<Record>& records) {
    Nodes arrivals = seating_.look_for_nodes();
    const Micros horizon = monotonic_now();
    collect();
    if (!arrivals.empty()) {
      seating_.admit(std::move(arrivals));
      collect();
    }
    while (!waiting_.empty() && waiting_.begin()->first <= horizon) {
      deliver(waiting_.extract(waiting_.begin()).mapped(), records);
    }
    delivered_until_ = horizon - start_;
    if (window_) window_->pump(delivered_until_, records);
    return delivered_until_;
  }

  void collect() {
    for (EvdevSeat& seat : seating_.seats()) {
      for (const NodeEvent& event : seat.collect()) {
        waiting_.emplace(event.time, Waiting{&seat, event});
      }
    }
  }

  void deliver(const Waiting& next, std::vector<Record>& records) {
    // A driver may stamp an event a moment before it can be read. It keeps its time, as `late`.
    const Micros reported = std::max(next.event.time - start_, Micros{0});
    delivered_until_ = std::max(delivered_until_, reported);
    const std::size_t first = records.size();
    next.seat->translate(header_, next.event, delivered_until_, records);
    for (Record& record : std::span(records).subspan(first)) {
      record.late = std::max(record.late, delivered_until_ - reported);
    }
    if (records.size() == first || records.back().kind != RecordKind::gap) return;
    // The gap puts the whole device at rest, though a pad and its sensors overflow apart.
    for (const EvdevSeat& seat : seating_.seats()) {
      if (seat.device() == next.seat->device()) seat.restate(delivered_until_, records);
    }
  }

  StopSignals signals_;
  TakeHeader header_{.source = "evdev"};
  Seating seating_;
  Micros start_;
  std::optional<GameWindow> window_;
  std::multimap<Micros, Waiting> waiting_;  ///< equal times keep their order
  Micros delivered_until_{};
};

}  // namespace

std::unique_ptr<LiveSource> open_evdev_source(const EvdevSourceOptions& options) {
  return std::make_unique<EvdevSource>(options);
}

}  // namespace retap
