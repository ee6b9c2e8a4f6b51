#include <nlohmann/json.hpp>

#include "program.hpp"
#include "retap/bindings_file.hpp"
#include "suite/test_player.hpp"
#include "suite/worker_pool.hpp"
#include "trace_run.hpp"

namespace retap::gtest {
namespace {

using Packed = nlohmann::json;

Packed pack(const std::optional<std::int64_t>& step) { return step ? Packed(*step) : Packed(); }

std::optional<std::int64_t> unpack_step(const Packed& step) {
  return step.is_null() ? std::nullopt : std::optional(step.get<std::int64_t>());
}

Packed pack(const TraceFrame& frame) {
  Packed events = Packed::array();
  for (const TraceEvent& event : frame.events) {
    events.push_back({event.id, event.cause, event.time.count(), event.frame, pack(event.step),
                      event.stage, event.name, event.detail});
  }
  Packed values = Packed::array();
  for (const TraceValue& value : frame.values) {
    const Packed held = std::visit([](const auto& any) { return Packed(any); }, value.value);
    values.push_back({value.name, held, pack(value.step)});
  }
  return {frame.index, frame.time.count(), events, values, pack(frame.last_step), frame.loading};
}

TraceFrame unpack_frame(const Packed& packed) {
  const auto time = [](const Packed& count) { return Micros{count.get<std::int64_t>()}; };
  TraceFrame frame{packed[0], time(packed[1]), {}, {}, unpack_step(packed[4]), packed[5]};
  for (const Packed& event : packed[2]) {
    frame.events.push_back({event[0], event[1], time(event[2]), event[3], unpack_step(event[4]),
                            event[5], event[6], event[7]});
  }
  for (const Packed& value : packed[3]) {
    Value held = value[1].is_string() ? Value(value[1].get<std::string>()) : value[1].get<double>();
    frame.values.push_back({value[0], std::move(held), unpack_step(value[2])});
  }
  return frame;
}

Packed play_in_worker(const ScriptTest& test, Pulse& pulse) {
  try {
    const TestOptions options{.game = {.registered = &program().games}};
    Packed frames = Packed::array();
    const RunSummary summary = TestPlayer(test, options).play(0, {}, [&](const TraceFrame& frame) {
      pulse.end_frame(frame.index, frame.time);
      frames.push_back(pack(frame));
    });
    return {{"frames", std::move(frames)},
            {"names", summary.game.names},
            {"bindings", format_bindings(*summary.bindings)}};
  } catch (const Error& error) {
    return {{"file", error.place().file}, {"line", error.place().line}, {"error", error.cause()}};
  } catch (const RunFailure& failure) {
    return {{"failure", failure.what()}};
  }
}

}  // namespace

PlayedRun play_isolated(const ScriptTest& test) {
  JobPlan plan{.count = 1};
  plan.job = [&](std::size_t /*index*/, Pulse& pulse) {
    std::string bytes;
    Packed::to_cbor(play_in_worker(test, pulse), bytes);
    return bytes;
  };
  JobResult result;
  run_jobs(plan, [&](std::size_t /*index*/, JobResult given) { result = std::move(given); });
  if (!result.reply) {
    const JobProgress& progress = result.progress;
    const auto frame = progress.frame < 0 ? std::nullopt : std::optional(progress.frame);
    throw RunFailure(result.breakage + last_frame_words(frame, progress.time) + result.output);
  }

  const Packed reply = Packed::from_cbor(*result.reply);
  if (reply.contains("error")) throw Error({reply["file"], reply["line"]}, reply["error"]);
  if (reply.contains("failure")) throw RunFailure(reply["failure"].get<std::string>());
  PlayedRun run;
  for (const Packed& frame : reply["frames"]) run.frames.push_back(unpack_frame(frame));
  run.summary.game.names = reply["names"];
  run.summary.bindings = std::make_shared<const Bindings>(
      parse_bindings(reply["bindings"].get<std::string>(), "the scenario's bindings"));
  return run;
}

}  // namespace retap::gtest
