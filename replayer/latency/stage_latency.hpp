#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "latency/lineage.hpp"
#include "retap/trace.hpp"

namespace retap {

/// Where to find a press among the runs of one rate.
struct PressPlace {
  int phase = 0;
  Micros time{};
  EventId id = EventId::none;
};

/// How long one press took to reach one event.
struct StageDelay {
  Micros time{};
  std::int64_t frames = 0;
  std::int64_t frames_added = 0;  ///< since the event's own cause
  PressPlace press{};
};

struct StageLatency {
  std::string event;
  std::vector<StageDelay> delays;  ///< one for each press that reached it
  bool guessed = false;  ///< the game gave no causes, so it was put down to the latest press
};

/// All that the presses of one control led to.
struct PressLatency {
  std::string press;  ///< `input:pad.a`
  std::int64_t presses = 0;
  std::int64_t unanswered = 0;
  std::optional<PressPlace> first_unanswered;
  std::map<std::string, std::int64_t> drops;  ///< by reason
  std::vector<StageLatency> stages;           ///< in the order that they first came
};

/// Follows each press through the stages, as the frames stream by.
class StageFollower {
 public:
  /// In a run with a game, only the game answers a press: an action that it ignores is no answer.
  StageFollower(bool has_game, int phase) : has_game_(has_game), phase_(phase) {}

  void add(const TraceFrame& frame);

  /// In the order of each control's first press.
  [[nodiscard]] std::vector<PressLatency> result() const;

 private:
  struct Press {
    std::size_t control = 0;  ///< in `controls_`
    PressPlace place;
    std::int64_t frame = 0;
    std::set<std::size_t> stages;  ///< that it has reached
  };

  struct Link {
    std::size_t press = 0;  ///< in `presses_`
    std::int64_t frame = 0;
    bool guessed = false;
  };

  void add_press(const TraceEvent& event);
  void add_effect(const TraceEvent& event, Link cause, Micros frame_time);

  bool has_game_;
  int phase_;
  std::vector<PressLatency> controls_;
  std::vector<Press> presses_;
  Lineage<Link> links_;
  bool game_gives_causes_ = false;
};

}  // namespace retap
