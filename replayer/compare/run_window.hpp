#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "outcomes/stored_run.hpp"

namespace retap {

struct PlayedValue {
  Value value;
  Micros at{};
  std::optional<std::int64_t> step{};
};

/// The changes of one value, as far as a window holds them.
class Series {
 public:
  /// What holds at a play time; null before the first report.
  [[nodiscard]] const Value* at(Micros time) const;

  /// How far `value` lies outside all that this reads within `reach` of a play time. Text that it
  /// never reads there is infinitely far.
  [[nodiscard]] double distance(const Value& value, Micros time, Micros reach) const;

  [[nodiscard]] bool rests(Micros time, Micros reach) const {
    return changes_until(time - reach) == changes_until(time + reach);
  }

  /// Takes the changes one by one. Null where the window holds no more.
  [[nodiscard]] const PlayedValue* peek() const {
    return taken_ < changes_.size() ? &changes_[taken_] : nullptr;
  }
  void pop() { ++taken_; }

 private:
  friend class RunWindow;

  [[nodiscard]] std::size_t changes_until(Micros time) const;

  std::deque<PlayedValue> changes_;
  std::size_t taken_ = 0;
};

/// The frames and values of a stored run for some seconds around a play time that moves on. A
/// relative axis is its total so far.
class RunWindow {
 public:
  /// `run` must outlive this.
  explicit RunWindow(const StoredRun& run) : run_(&run), reader_(run) {}

  /// Follows this value too. Call it before the first move; the series lasts as this does.
  Series& follow(const std::string& name);

  void move_to(Micros at);

  /// The frame that sees a play time: the first at or after it, or else the last.
  [[nodiscard]] const PlayedFrame& frame_at(Micros at) const { return frames_[place_of(at)]; }

  /// How long `count` frames take around a play time, before or after it, whichever is longer.
  [[nodiscard]] Micros span_of_frames(Micros at, std::size_t count) const;

 private:
  struct Total {
    Series* series;
    std::optional<double> movement{};
    double sum = 0;
  };

  bool read_frame();
  void forget_before(Micros at);
  [[nodiscard]] std::size_t place_of(Micros at) const;

  const StoredRun* run_;
  StoredRun::Reader reader_;
  PlayClock clock_;
  Micros last_time_{};
  std::deque<PlayedFrame> frames_;
  std::map<std::string, Series> series_;
  std::map<std::string, Total> totals_;
};

}  // namespace retap
