#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "run/feed.hpp"
#include "script/gestures.hpp"
#include "script/waits.hpp"
#include "text/step_player.hpp"

namespace retap::inline script {

/// Plays a test's `PressStep` and `PointStep` lines. What such a line does depends on the run: on
/// the bindings and contexts of that instant, or on the frames to come. So each next thing to do is
/// a job, which shows as a pause among the cues, and becomes samples when that is popped.
class PressPlayer {
 public:
  /// Both must outlive this.
  PressPlayer(const ScriptTest& test, const Waits& waits, const Settings& settings)
      : test_(test), waits_(waits), settings_(settings) {}

  void start(std::size_t line, Micros time);

  /// `line` is that of the cue, from 1, or 0 for a release, which comes before any other line.
  const Cue* peek(std::size_t& line);
  /// Throws `Error`.
  void pop();

  /// Whether a job waits for a frame.
  [[nodiscard]] bool waiting() const { return !deferred_.empty(); }

  void on_start(const Bindings& bindings) { bindings_ = &bindings; }
  void on_frame_begin(const Frame& frame, const Input& core);
  void on_frame_end(Micros time) { last_end_ = time; }
  void on_end() { has_ended_ = true; }

  /// Takes note of a sample from elsewhere, which may move the mouse.
  void follow(const Sample& sample);

 private:
  enum class JobKind : std::uint8_t {
    release,  ///< plays `steps`, which end a tap
    step,     ///< plays `steps`
    tap,      ///< begins tap or character `number`
    glide,    ///< takes the mouse one millisecond further
  };

  struct Job {
    JobKind kind;
    std::size_t line;
    std::int64_t number = 0;
    std::vector<InputStep> steps{};
    std::int64_t frames_first = 0;  ///< it is put off by so many frames once it is due
  };

  /// A job for a later frame, at the place that its cause had in its own.
  struct Deferred {
    Micros before_frame;
    Job job;
  };

  /// What `press action:…` holds down, for its `release`.
  struct Held {
    Micros since{};
    std::vector<InputStep> releases{};
  };

  struct Glide {
    std::size_t line;
    Pixel from;
  };

  void schedule(Micros time, Job job);
  void schedule_after(Micros time, Delay delay, Job job);
  void run(Micros time, Job job);
  void begin_tap(Micros time, const Job& job);
  void end_tap(Micros time, std::size_t line);
  void release(Micros time, std::size_t line, const PressStep& press);
  [[nodiscard]] bool is_over(const PressStep& press, Micros time) const;
  [[nodiscard]] Gesture gesture(const PressStep& press, const Job& job) const;
  void glide(Micros time, const Job& job);
  void point_at(Micros time, Pixel pixel);
  void play(Micros time, const InputStep& step);

  const ScriptTest& test_;
  const Waits& waits_;
  const Settings& settings_;  ///< the game's
  const Bindings* bindings_ = nullptr;
  const Input* core_ = nullptr;
  Frame frame_{};  ///< the latest that has begun
  Micros last_end_{};
  bool has_ended_ = false;
  std::map<std::int64_t, Micros> until_frames_;  ///< when each began, once it has

  std::multimap<std::pair<Micros, std::size_t>, Job> jobs_;  ///< by time, and line as in `peek`
  std::multimap<std::int64_t, Deferred> deferred_;           ///< by frame
  /// The lines whose tap is not over, each with the next tap if that is overdue.
  std::map<std::size_t, std::optional<Job>> tapping_;
  std::map<std::string, Held> held_;
  std::optional<Glide> glide_;
  Pixel mouse_;

  StepPlayer steps_;
  std::deque<Cue> ready_;
  std::size_t ready_line_ = 0;
  Cue pause_{.is_pause = true};
};

}  // namespace retap::inline script
