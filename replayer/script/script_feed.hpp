#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "feeds/take_feed.hpp"
#include "script/press_player.hpp"
#include "script/waits.hpp"
#include "text/step_player.hpp"

namespace retap::inline script {

/// A test's steps, commands and plays as one stream. At one instant samples come first, and
/// otherwise the file's order holds.
class ScriptFeed final : public Feed {
 public:
  using Warn = decltype(OpenOptions::warn);

  /// All three must outlive this. `waits` must see each frame before `on_frame` does.
  ScriptFeed(const ScriptTest& test, const RunSpec& spec, const Waits& waits, Warn warn);

  const Cue* peek() override;
  void pop() override;
  std::span<const Sample> pop_samples(Micros last) override;
  bool waiting() override;
  std::optional<Micros> next_frame_mark() override;
  Micros default_end() override;
  [[nodiscard]] std::optional<TakeDevice> describe(DeviceId device) const override;
  void on_start(const Bindings& bindings) override;
  void on_sync(std::string_view name, Micros time) override;
  void on_frame_begin(const Frame& frame, const Input& core) override;
  void on_frame(const TraceFrame& frame) override;
  void on_end(Micros time) override;

  /// Those of the run; null until it starts.
  [[nodiscard]] const Bindings* bindings() const { return bindings_; }

 private:
  /// A cue's place in the stream: its time, whether it is a command, and its line. Lines count
  /// from 1 here, since devices that are present come before them all.
  using Turn = std::tuple<Micros, bool, std::size_t>;

  struct Player {
    std::unique_ptr<Feed> feed;
    std::size_t line = 0;
    std::optional<Micros> mark{};  ///< taken from `feed`, and not yet given
  };

  void start_line(std::size_t index, Micros time);
  void choose();

  const ScriptTest& test_;
  const RunSpec& spec_;
  const Waits& waits_;
  Warn warn_;
  const Bindings* bindings_ = nullptr;

  MomentQueue<std::size_t> anchored_;                   ///< the lines whose wait is not yet over
  std::multimap<Turn, Cue> instants_;                   ///< commands, and devices that are present
  std::multimap<std::int64_t, std::size_t> in_frames_;  ///< the lines whose frame has not begun
  PressPlayer presses_;
  StepPlayer steps_;
  std::vector<std::size_t> step_lines_;
  std::vector<Player> players_;
  std::optional<Micros> last_own_cue_;

  /// What `peek` gave last: `step_cue_`, `press_cue_`, the first of `instants_`, or the cue of
  /// `leader_`.
  const Cue* next_ = nullptr;
  Cue step_cue_;
  const Cue* press_cue_ = nullptr;
  Feed* leader_ = nullptr;
  Micros leads_until_{};  ///< no other source has a cue before this, so none need be asked
};

}  // namespace retap::inline script
