#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feeds/live/lost_past.hpp"
#include "retap/self_recorder.hpp"

namespace retap {

/// The last minutes of a play, in memory.
///
///     lost past │ lead-in │ checkpoint │ frames with their hashes │ now
///
/// A checkpoint holds none of the core's state. A replay rebuilds that from what the lost past left
/// standing and then from the lead-in, in which filters settle and gestures get under way.
class RecentPlay {
 public:
  static constexpr Micros kLeadIn = std::chrono::seconds(10);

  struct Limits {
    Micros keep{};
    Micros checkpoint_every{};
    std::size_t bytes = 0;
  };

  explicit RecentPlay(const Limits& limits) : limits_(limits) {}

  /// Starts a new play. This must outlive the sink.
  std::unique_ptr<RecordSink> open(const TakeHeader& header);

  /// Throws `Error`.
  SavedTake save(const std::string& path) const;

 private:
  class Inlet;

  /// Whole frames, which are forgotten together.
  struct Stretch {
    std::vector<Record> records;
    std::deque<std::string> texts;  ///< that the records point into
    std::size_t bytes = 0;
  };

  void add(const Record& record);
  void forget_the_old();
  [[nodiscard]] std::optional<Micros> choose_checkpoint() const;
  /// Writes the records that `keeps` accepts after `opening`, with `origin` as time 0.
  void write(const std::string& path, const TakeHeader& header, std::vector<Record> opening,
             Micros origin, const std::function<bool(const Record&)>& keeps) const;

  Limits limits_;
  TakeHeader header_;
  std::optional<LostPast> past_;
  std::deque<Stretch> stretches_;
  std::size_t bytes_ = 0;
  Micros end_{};
};

}  // namespace retap
