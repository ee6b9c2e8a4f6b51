#include "runs.hpp"

#include <fmt/core.h>

#include "games/kinds.hpp"
#include "games/run_game.hpp"
#include "retap/bindings_file.hpp"
#include "take/take_writer.hpp"

namespace retap::test {
namespace {

class FunctionGame final : public Game {
 public:
  FunctionGame(std::function<void(Session&, const Frame&)> frame, std::string bindings)
      : frame_(std::move(frame)), bindings_(std::move(bindings)) {}

  [[nodiscard]] GameInfo describe() const override { return {.bindings = bindings_}; }
  void frame(Session& session, const Frame& frame) override { frame_(session, frame); }

 private:
  std::function<void(Session&, const Frame&)> frame_;
  std::string bindings_;
};

/// Devices that act out a text file. Waiting takes no time, and each read takes 70 µs.
class SimulatedHands final : public LiveSource {
 public:
  explicit SimulatedHands(const std::string& path) {
    const auto source = open_input(path);
    for (auto batch = source->read(); !batch.empty(); batch = source->read()) {
      records_.insert(records_.end(), batch.begin(), batch.end());
    }
    header_ = source->header();
    header_.source = "synthetic";
  }

  [[nodiscard]] const TakeHeader& header() const override { return header_; }
  [[nodiscard]] Micros now() const override { return now_; }
  [[nodiscard]] bool stopped() const override { return false; }
  bool send(DeviceId /*device*/, const Output& output) override {
    return output.kind == OutputKind::rumble;
  }

  void read_until(Micros time, std::vector<Record>& records) override {
    now_ = std::max(now_, time) + 70us;
    // Like a kernel's, these come a little after their own time stamps.
    for (; next_ < records_.size() && records_[next_].time + 2ms <= now_; ++next_) {
      records.push_back(records_[next_]);
    }
  }

 private:
  TakeHeader header_;
  std::vector<Record> records_;
  std::size_t next_ = 0;
  Micros now_{};
};

}  // namespace

RunSpec with_bindings(const std::string& toml, const std::string& rate) {
  return {.bindings = std::make_shared<const Bindings>(parse_bindings(toml, "test.toml")),
          .rate = parse_rate(rate)};
}

RunSpec with_game(const Games& games, const std::string& rate) {
  return {.game = {&kClassGame, {games.begin()->first}},
          .options = {.registered = &games},
          .rate = parse_rate(rate)};
}

Games game_of(const std::function<void(Session&, const Frame&)>& frame,
              const std::string& bindings) {
  return {{"game", [=](const GameSetup& /*setup*/) {
             return std::make_unique<FunctionGame>(frame, bindings);
           }}};
}

Trace trace_of_file(const Playback& playback, const RunSpec& spec) {
  Trace trace;
  run_replay(prepare_replay(playback, spec),
             [&](const TraceFrame& frame) { trace.push_back(frame); });
  return trace;
}

Trace trace_of(const std::string& at_lines, const RunSpec& spec) {
  const Scratch scratch;
  return trace_of_file({scratch.write("input.txt", at_lines)}, spec);
}

std::vector<std::string> events_of(const Trace& trace, const std::string& prefix) {
  std::vector<std::string> events;
  for (const TraceFrame& frame : trace) {
    for (const TraceEvent& event : frame.events) {
      if (!event.full_name().starts_with(prefix)) continue;
      events.push_back(
          fmt::format("{} at {} in {}", event.full_name(), format_time(event.time), event.frame));
    }
  }
  return events;
}

std::map<std::string, Value> final_values(const Trace& trace) {
  std::map<std::string, Value> values;
  for (const TraceFrame& frame : trace) {
    for (const TraceValue& value : frame.values) values[value.name] = value.value;
  }
  return values;
}

Trace record_synthetic_play(const std::string& at_lines, const RunSpec& spec,
                            const PlayOptions& options, const std::string& take) {
  const Scratch scratch;
  SimulatedHands hands(scratch.write("hands.txt", at_lines));
  Trace trace;
  record_play(
      spec, options, hands, [&](const TakeHeader& /*header*/) { return create_take(take, false); },
      [&](const TraceFrame& frame) { trace.push_back(frame); });
  return trace;
}

}  // namespace retap::test
