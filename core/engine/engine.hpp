#pragma once

#include <array>
#include <bitset>
#include <cassert>
#include <span>
#include <vector>

#include "devices/devices.hpp"
#include "devices/input_events.hpp"
#include "player/player.hpp"
#include "retap/input.hpp"
#include "support/bounded_list.hpp"

namespace retap {

/// Keeps the time, and takes each sample to the player whose device it came from.
///
/// Three things happen at an instant, always in this order, however time is cut into frames:
///
///   timers (holds, chord windows, buffers, tags) ─▶ samples ─▶ the filters' 1 ms tick
///
/// Time jumps from one of these to the next. Most filters catch up on their ticks only when they
/// are read or their input changes. The engine runs each tick only while a player `needs_ticks`, as
/// when a filtered trigger may cross its threshold between two samples.
class Input::Engine {
 public:
  explicit Engine(const Bindings& bindings);

  void feed(std::span<const Sample> samples, EventSink& sink);
  void run_to(Micros time, EventSink& sink);
  void deliver(EventSink& sink);
  void restart_filters(EventSink& sink);
  CommandResult run_command(const Command& command, EventSink& sink);

  [[nodiscard]] Micros now() const { return now_; }
  [[nodiscard]] int players() const { return players_in_use_; }
  /// Null for a number that no player has.
  [[nodiscard]] const Player* find_player(int number) const;
  [[nodiscard]] std::optional<DeviceId> device(DeviceKind kind, int player) const;
  EventId next_event_id() { return next_id(last_id_); }

 private:
  static constexpr Micros kLatest = kNever - Micros{1};

  struct PlayerSlot {
    Player player;
    std::array<DeviceSet, kDeviceKinds> devices{};
  };

  // Time and commands, in engine.cpp.
  PlayerEnv env_of(int player, EventSink& sink) {
    return {{now_, player, last_id_, sink}, {devices_, slots_[player - 1].devices}, focused_};
  }

  /// Calls `step(Player&, const PlayerEnv&)`, and notes when the player next needs the engine.
  template <typename Step>
  void step_player(int number, EventSink& sink, Step step) {
    assert(number >= 1 && number <= kMaxPlayers);
    Player& player = slots_[number - 1].player;
    step(player, env_of(number, sink));
    next_timer_ = std::min(next_timer_, player.next_timer());
    if (next_tick_ == kNever && player.needs_ticks()) next_tick_ = first_tick_due();
  }

  template <typename Step>
  void step_players(EventSink& sink, Step step) {
    for (int number = 1; number <= players_in_use_; ++number) step_player(number, sink, step);
  }

  [[nodiscard]] Micros first_tick_due() const;
  /// Runs the timers up to `time` and the ticks up to `last_tick`, in their order.
  void advance_time(Micros time, Micros last_tick, EventSink& sink) {
    assert(time >= now_ && last_tick <= time);
    while (next_timer_ <= time || next_tick_ <= last_tick) run_next_due(sink);
    now_ = time;
    ticked_to_ = std::max(ticked_to_, last_tick);
  }
  void run_next_due(EventSink& sink);
  void use_player(int number, EventSink& sink);
  [[nodiscard]] int target_player(const Command& command) const;

  // Samples, in samples.cpp.
  void apply_pending(EventSink& sink);
  void apply_axes(Sample* first, EventSink& sink);
  void apply(const Sample& sample, EventSink& sink);
  void apply_button(const Sample& sample, EventSink& sink);
  void read_dpads(const Sample& last, EventSink& sink);
  [[nodiscard]] bool is_dpad_sample(const Sample& sample) const;
  [[nodiscard]] bool joins_pending(const Sample& sample) const;
  void note_dpads(const Layout& layout);
  /// Applies the quiet reports that `samples` begins with, and returns how many samples those have.
  /// The first is an axis sample.
  std::size_t feed_fast(std::span<const Sample> samples, EventSink& sink);

  // Devices and focus, in engine.cpp.
  /// Whether the device's samples count. One that was never seen was there from the start.
  bool ensure_connected(DeviceId id, EventSink& sink) {
    return devices_[id].has_player() || try_connect(id, sink);
  }
  [[nodiscard]] DeviceSet rig() const;
  bool try_connect(DeviceId id, EventSink& sink);
  void connect(DeviceId id, bool from_the_start, EventSink& sink);
  void attach(DeviceId id, int player, EventSink& sink);
  void detach(DeviceId id, EventId cause, EventSink& sink);
  void apply_device_change(const Sample& sample, EventSink& sink);
  void set_focus(bool focused, EventSink& sink);
  EventId emit_device_event(EventKind kind, DeviceId id, EventSink& sink);
  CommandResult assign(const Command& command, EventSink& sink);

  Devices devices_;
  OpenPresses open_presses_;
  std::vector<PlayerSlot> slots_;  ///< all are made at the start, since a pad may come at any time
  int players_in_use_ = 0;
  bool focused_ = true;
  EventId last_id_ = EventId::none;

  /// The report that may still be incomplete: a sample of an axis or a d-pad, and those that share
  /// its time stamp.
  BoundedList<Sample> pending_;
  bool pending_is_applied_ = false;    ///< the fast path has applied all of it
  std::bitset<kControls> dpad_sides_;  ///< the buttons of each d-pad that any player has bound

  Micros now_{};
  Micros next_timer_ = kNever;  ///< never too late, but may be early
  Micros next_tick_ = kNever;   ///< only while a player needs each tick
  Micros grid_start_ = kFirstGridStart;
  Micros ticked_to_{-1};  ///< no tick up to here is still to come
  Micros last_delivery_{};
};

}  // namespace retap
