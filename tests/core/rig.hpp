#pragma once

#include <string>
#include <vector>

#include "retap/bindings_file.hpp"
#include "retap/input.hpp"

namespace retap::test {

using namespace std::chrono_literals;

/// `control` is one button or one axis.
Sample sample_of(Micros time, const std::string& control, double value);

/// A core, and all the events that it has given.
struct Rig final : EventSink {
  explicit Rig(const Bindings& bindings) : input(bindings) {}
  explicit Rig(const std::string& toml) : Rig(parse_bindings(toml, "test.toml")) {}

  void on_event(const InputEvent& event) override { events.push_back(event); }

  void feed(const Sample& sample) { input.feed({&sample, 1}, *this); }
  void set(Micros time, const std::string& control, double value) {
    feed(sample_of(time, control, value));
    input.run_to(time, *this);
  }
  CommandResult obey(const std::string& command) {
    return input.command(input.now(), parse_command(command), *this);
  }
  [[nodiscard]] bool down(const std::string& action, int player = 1) const {
    return input.down(input.find_action(action), player);
  }

  Input input;
  std::vector<InputEvent> events;
};

}  // namespace retap::test
