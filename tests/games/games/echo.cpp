// echo.c as a C++ class, in a program that has all of retap's commands.
#include <array>
#include <cmath>
#include <cstring>

#include "retap/main.hpp"

namespace {

using retap::Micros;
using std::to_string;

constexpr Micros kStep{10'000};

std::string describe_sample(const retap::Sample& sample) {
  constexpr std::array kKinds{"value",   "repeat", "present", "plug", "unplug",
                              "battery", "blur",   "focus",   "gap"};
  const std::string kind = kKinds.at(static_cast<std::size_t>(sample.kind));
  const bool has_control = kind == "value" || kind == "repeat";
  return kind + ',' + (kind == "blur" || kind == "focus" ? "" : device_name(sample.device)) + ',' +
         (has_control ? control_name(sample.device, sample.control) : "") + ',' +
         to_string(sample.value.to_double()) + ',' + to_string(sample.raw) + ',' +
         to_string(sample.time.count());
}

class Echo final : public retap::Game {
 public:
  explicit Echo(retap::GameSetup setup) : setup_(std::move(setup)) {}

  [[nodiscard]] retap::GameInfo describe() const override {
    return {"echo 1",
#include "echo.toml.inc"
            ,
            {"state:never", "state:rare"}};
  }

  void run(retap::Session& session) override {
    session_ = &session;
    if (!restored_) session.command(retap::parse_command("tag grounded"));
    Game::run(session);
  }

  void frame(retap::Session& session, const retap::Frame& frame) override {
    const bool fixed = setup_.settings.contains("fixed");
    report_setup();
    session.value("length", static_cast<double>(frame.length.count()));
    capture(frame.index);
    if (state_.loading > 0) {
      session.loading();
      if (--state_.loading == 0) session.sync("arrived");
      state_.next_step = frame.time + kStep;
    } else if (!fixed) {
      update(session.input_until(frame.time));
    }
    for (; fixed && state_.next_step <= frame.time; state_.next_step += kStep) {
      update(session.step(state_.step++, state_.next_step));
    }
  }

  std::optional<std::string> save() override {
    return std::string(reinterpret_cast<const char*>(&state_), sizeof state_);
  }

  bool load(std::string_view bytes) override {
    restored_ = bytes.size() == sizeof state_;
    if (restored_) std::memcpy(&state_, bytes.data(), bytes.size());
    return restored_;
  }

 private:
  struct State {
    std::int64_t step;
    Micros next_step;
    std::int64_t jumps, loading;
    double x;
  };

  void send_command(std::string_view command) {
    const retap::CommandResult result = session_->command(retap::parse_command(command));
    session_->value("refusal", result.refusal);
    session_->value("conflict", result.conflicts.empty() ? "" : result.conflicts[0]);
  }

  void act(const retap::ActionEvent& action) {
    const std::string name =
        std::string(action.action) + (action.player == 1 ? "" : '@' + to_string(action.player));
    const bool starts = action.kind == retap::EventKind::start;
    const std::string ending = action.kind == retap::EventKind::end ? "end" : "cancel";
    const retap::EventId seen = session_->event(
        "seen:" + (starts ? "start" : ending) + ',' + name + ',' + to_string(action.time.count()),
        action.id);
    if (!starts) return;
    if (name == "pause") send_command("push menu");
    if (name == "resume") send_command("pop menu");
    if (name == "swap") send_command("rebind jump pad.a to pad.y");
    if (name == "travel") state_.loading = 3;
    if (name != "jump") return;
    if (++state_.jumps % 3 == 0) {
      session_->drop("jump", "tired", seen);
    } else {
      const bool done = session_->output(retap::parse_output("rumble 0.5 1 for 200ms"), seen);
      session_->value("rumbled", done || setup_.live ? 1 : 0);
    }
  }

  void update(const retap::FrameInput& input) {
    for (std::size_t i = 0; i < input.samples.size(); ++i) {
      session_->event("sample:" + describe_sample(input.samples[i]), input.sample_events[i]);
    }
    for (const retap::ActionEvent& action : input.actions) act(action);
    state_.x += input.value("move.x") / 3;
    session_->value("x", state_.x);
    session_->value("jumps", static_cast<double>(state_.jumps));
    session_->value("held", input.value("jump"));
    session_->value("second.y", input.value("move.y", 2));
  }

  void report_setup() {
    const auto motto = setup_.settings.find("motto");
    session_->value("setup", to_string(setup_.seed) + ' ' + to_string(setup_.date));
    session_->value("motto", motto == setup_.settings.end() ? "none" : motto->second);
    session_->value("tiny", 5e-324);
    session_->value("endless", -HUGE_VAL);
    session_->value("undefined", std::nan(""));
  }

  void capture(std::string_view name, double value) {
    const retap::ControlRef control = *retap::parse_control(name);
    session_->capture({.value = retap::Fixed::from_double(value),
                       .control = control.parts[0],
                       .device = control.device});
  }

  void capture(std::int64_t frame) {
    if (frame % 3 == 0) capture("key.space", frame % 2 == 0 ? 1 : 0);
    if (frame % 4 == 0) capture("pad.leftx", static_cast<double>(frame % 7) / 8);
    if (frame == 5) capture("pad.y", 1);
    if (frame == 6) session_->bookmark("six");
  }

  retap::GameSetup setup_;
  retap::Session* session_ = nullptr;
  State state_{};
  bool restored_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  const auto make = [](const retap::GameSetup& setup) { return std::make_unique<Echo>(setup); };
  return retap::main(argc, argv, {{"echo", make}});
}
