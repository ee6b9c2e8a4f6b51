#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/trace.hpp"
#include "run/game_inbox.hpp"

namespace retap::inline run {

/// Gathers what the core and the game report into one frame of the trace after another.
class FrameBuilder {
 public:
  explicit FrameBuilder(const Bindings& bindings) : bindings_(&bindings), axes_(bindings) {}

  void add_core_event(const InputEvent& event);
  void add_game_event(TraceEvent event);
  void set_value(std::string_view name, Value value);
  void set_step(std::int64_t number);

  /// Notes the axes as they are now. The last reading in a frame is the one that counts.
  void read_axes(const Input& core);

  /// Makes the next report of every value count as a change.
  void forget_values();
  /// Puts every value into this frame, changed or not.
  void restate_values();

  [[nodiscard]] bool has_value(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::vector<std::string> value_names() const;

  /// The frame's changes, with its axes. Events may still follow, and then `finish` must.
  const std::vector<TraceValue>& finish_values();
  /// Valid until `clear`, which must come before the next frame's reports.
  const TraceFrame& finish(std::int64_t index, Micros time, bool loading);
  void clear();

 private:
  /// Names are looked up in every frame, and their lengths tell most of them apart.
  struct ShorterFirst {
    using is_transparent = void;
    bool operator()(std::string_view left, std::string_view right) const {
      return left.size() != right.size() ? left.size() < right.size() : left < right;
    }
  };

  const Bindings* bindings_;
  TraceFrame frame_;
  std::vector<std::size_t> game_events_;  ///< in `frame_`; they get its time once that is known
  std::optional<std::int64_t> step_;      ///< in this frame
  std::map<std::string, Value, ShorterFirst> values_;
  ActionValues axes_;
  std::vector<ActionValue> axes_now_;
  std::vector<ActionValue> axes_before_;
};

}  // namespace retap::inline run
