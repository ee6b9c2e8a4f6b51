#pragma once

#include <deque>
#include <memory>

#include "run/feed.hpp"
#include "trace/cause_index.hpp"

namespace retap {

/// One press, moved. Its times are play times.
struct Nudge {
  ControlRef control;
  Micros press{};
  Micros release{};  ///< `kNever` if it has none
  Micros press_by{};
  Micros release_by{};
};

/// A take's input, but for one press.
class NudgedFeed final : public Feed {
 public:
  NudgedFeed(std::unique_ptr<Feed> feed, const Nudge& nudge)
      : feed_(std::move(feed)), nudge_(nudge) {}

  const Cue* peek() override;
  void pop() override { moved_.empty() ? feed_->pop() : moved_.pop_front(); }
  bool waiting() override { return feed_->waiting(); }
  std::optional<Micros> next_frame_mark() override { return feed_->next_frame_mark(); }
  Micros default_end() override { return feed_->default_end(); }
  void on_start(const Bindings& bindings) override { feed_->on_start(bindings); }
  void on_sync(std::string_view name, Micros time) override { feed_->on_sync(name, time); }
  void on_frame(const TraceFrame& frame) override;
  void on_end(Micros time) override { feed_->on_end(time); }

 private:
  void move_press();
  [[nodiscard]] Micros moved_time(Micros at) const;

  std::unique_ptr<Feed> feed_;
  Nudge nudge_;
  PlayClock clock_;
  bool done_ = false;
  std::deque<Cue> moved_;  ///< all the cues around the press, in their new order
};

}  // namespace retap
