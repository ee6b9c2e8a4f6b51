#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/record.hpp"
#include "trace/frame_digest.hpp"

namespace retap {

/// Where a run first left the course of another.
struct Divergence {
  std::int64_t frame = 0;
  Micros time{};
  std::string what;
};

/// `frame 41 (683.333ms) differs: …`
std::string format_divergence(const Divergence& divergence);

/// Compares a replay's values, frame by frame, with those that the take holds from its play.
class PlayCheck {
 public:
  explicit PlayCheck(const std::string& take);

  void add(const TraceFrame& frame);

  [[nodiscard]] bool diverged() const { return divergence_.has_value(); }

  /// After the run. Also finds a replay that ended before the play did.
  std::optional<Divergence> finish();

  /// None, in a take that lost its hashes.
  [[nodiscard]] std::int64_t frames_compared() const { return compared_; }

 private:
  bool follow_take();

  std::string take_;
  std::unique_ptr<RecordSource> source_;
  std::span<const Record> records_;
  FrameDigest played_;
  FrameDigest replayed_;
  std::int64_t compared_ = 0;
  Divergence last_frame_;
  std::optional<Divergence> divergence_;
};

}  // namespace retap
