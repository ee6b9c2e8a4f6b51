#pragma once

#include <array>
#include <cstring>
#include <functional>

#include "retap/game.hpp"
#include "support/numbers.hpp"

namespace retap::test {

/// A game in fixed steps whose values depend on all that a cut could lose: the clock, the frame's
/// number, filters, contexts, tags, what is disabled or rebound, and who has which pad. While it is
/// live, its own loop hands over synthetic input.
class Roamer final : public Game {
 public:
  struct Habits {
    bool saves = true;
    std::function<void(const Frame&)> after_frame = [](const Frame& /*frame*/) {};
  };

  Roamer(const GameSetup& setup, Habits habits)
      : live_(setup.live), habits_(std::move(habits)), hands_(setup.seed) {
    state_.tally = setup.seed;
  }

  [[nodiscard]] GameInfo describe() const override {
    return {.build = "1.2", .bindings = R"(
      start = ["on_foot"]
      context.on_foot.on = { enter = "driving" }
      context.driving.on = { leave = "on_foot" }
      context.menu = {}
      action.move.type = "axis2"
      action.look.type = "axis2"
      action.jump = { requires = ["ready"], buffer = "100ms" }
      bind = [
        { context = "on_foot", action = "enter", control = "pad.y" },
        { context = "driving", action = "leave", control = "pad.y" },
        { context = "on_foot", action = "jump", control = "pad.a" },
        { context = "driving", action = "horn", control = "pad.a", hold = "300ms" },
        { context = "menu", action = "pick", control = "pad.x" },
        { context = "on_foot", action = "duck", control = "pad.b" },
        { context = "on_foot", action = "move", control = "pad.lstick", filters = [{ kind = "lowpass", rc = "30ms" }] },
        { context = "menu", action = "look", control = "mouse.move", filters = [{ kind = "scale", by = 0.37 }] }])"};
  }

  void run(Session& session) override {
    while (true) {
      if (live_) hand_over_input(session);
      const std::optional<Frame> frame = session.begin_frame();
      if (!frame) return;
      if (frame->index == 0) session.value("level", "meadow");
      play(session, *frame);
      session.end_frame(frame->time);
      habits_.after_frame(*frame);
    }
  }

  std::optional<std::string> save() override {
    if (!habits_.saves) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(&state_), sizeof state_);
  }

  bool load(std::string_view bytes) override {
    if (bytes.size() == sizeof state_) std::memcpy(&state_, bytes.data(), sizeof state_);
    return bytes.size() == sizeof state_;
  }

 private:
  static constexpr Micros kStep{20'000};

  struct State {
    std::int64_t steps = 0;
    std::uint64_t tally = 0;
  };

  void hand_over_input(Session& session) {
    const auto pad = [&] {
      return DeviceId{DeviceKind::pad, static_cast<std::uint8_t>(1 + hands_.next() % 3)};
    };
    const auto deflection = [&] { return static_cast<std::int64_t>(hands_.next() % 2001) - 1000; };
    const std::uint64_t choice = hands_.next() % 100;
    if (choice < 20) {
      session.capture({.value = Fixed::from_int(static_cast<int>(hands_.next() % 2)),
                       .control = nth(Control::pad_a, static_cast<int>(hands_.next() % 4)),
                       .device = pad()});
    } else if (choice < 40) {
      session.capture(
          {.value = Fixed{deflection() * 1000}, .control = Control::pad_leftx, .device = pad()});
    } else if (choice < 60) {
      session.capture({.value = Fixed::from_int(static_cast<int>(deflection())),
                       .control = Control::mouse_movex,
                       .device = {DeviceKind::mouse}});
    }
  }

  void play(Session& session, const Frame& frame) {
    constexpr std::array kCommands{"tag ready",    "untag ready", "push menu",  "pop menu",
                                   "disable duck", "enable duck", "tag ready@2"};
    for (; state_.steps * kStep <= frame.time; ++state_.steps) {
      const FrameInput& input = session.step(state_.steps, state_.steps * kStep);
      for (const ActionEvent& action : input.actions) {
        state_.tally = state_.tally * 31 + action.action[0] + action.player + action.time.count();
      }
      if (state_.steps == 5) session.command(parse_command("rebind duck pad.b to pad.x"));
      if (state_.steps % 40 == 0) {
        const std::uint64_t choice = SplitMix64(state_.tally + state_.steps).next();
        session.command(parse_command(kCommands.at(choice % kCommands.size())));
      }
      session.value("tally", static_cast<double>(state_.tally % 1'000'003));
    }
    session.value("frame", static_cast<double>(frame.index));
    if (frame.index == 20) session.sync("ready");
  }

  bool live_;
  Habits habits_;
  SplitMix64 hands_;
  State state_;
};

}  // namespace retap::test
