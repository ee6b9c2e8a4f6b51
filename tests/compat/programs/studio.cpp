// A synthetic test program that uses every public C++ header. Later versions must compile and pass
// it unchanged.

#include <retap/bindings.hpp>
#include <retap/bindings_file.hpp>
#include <retap/command.hpp>
#include <retap/control.hpp>
#include <retap/error.hpp>
#include <retap/event.hpp>
#include <retap/filters.hpp>
#include <retap/fixed.hpp>
#include <retap/game.hpp>
#include <retap/gtest.hpp>
#include <retap/input.hpp>
#include <retap/main.hpp>
#include <retap/output.hpp>
#include <retap/sample.hpp>
#include <retap/scoped_disable.hpp>
#include <retap/self_recorder.hpp>
#include <retap/session.hpp>
#include <retap/systems.hpp>
#include <retap/time.hpp>
#include <retap/trace.hpp>

namespace {

using namespace std::chrono_literals;
using retap::Control;
using retap::EventId;
using retap::EventKind;
using retap::Fixed;
using testing::ElementsAre;

retap::ControlRef control(std::string_view name) {
  return retap::parse_control(name).value_or(retap::ControlRef{});
}

retap::Sample change(retap::Micros time, Control which, double value) {
  return {.time = time,
          .value = Fixed::from_double(value),
          .raw = static_cast<std::int32_t>(value),
          .control = which,
          .device = {retap::device_kind(which), 1},
          .kind = retap::SampleKind::value};
}

// ---- The core, as a game's input layer ----

retap::Bindings bindings_in_code() {
  using namespace retap;
  const Fixed half = Fixed::from_double(0.5);
  const auto bind = [](const char* action, Source source, std::vector<Filter> filters = {}) {
    return Binding{.actions = {action}, .source = std::move(source), .filters = std::move(filters)};
  };
  return {
      .start = {"default"},
      .contexts = {{.name = "default"}, {.name = "menu", .opaque = true, .on = {{"back", "menu"}}}},
      .actions = {{.name = "jump",
                   .required = {"grounded"},
                   .blocked_by = {"busy"},
                   .buffer = 100ms,
                   .aftertouch = 80ms,
                   .interrupts = {"hit"}},
                  {.name = "hit",
                   .lasts = 400ms,
                   .windows = {{.tag = "busy", .from = 0ms, .to = 300ms}}},
                  {.name = "back"},
                  {.name = "move", .type = ActionType::axis2},
                  {.name = "aim", .type = ActionType::axis2},
                  {.name = "look", .type = ActionType::axis2}},
      .bindings = {bind("jump", Direct{control("pad.a")}),
                   bind("hit", Hold{.control = control("pad.x"), .duration = 1s}),
                   bind("hit", Tap{.control = control("pad.y"), .shorter_than = 100ms}),
                   bind("hit", Taps{.control = control("key.q"), .count = 3, .gap = 200ms}),
                   bind("hit", Rotation{.control = control("pad.rstick"),
                                        .degrees = Fixed::from_int(360),
                                        .within = 1s}),
                   bind("hit", Chord{.controls = {control("key.j"), control("key.k")},
                                     .within = kDefaultChordWindow,
                                     .policy = ChordPolicy::additive}),
                   bind("hit", Sequence{.steps = {{.controls = {control("key.1")}, .hold = 1s},
                                                  {.controls = {control("key.2")}}},
                                        .within = 2s,
                                        .gap = 1s,
                                        .loose = true,
                                        .exclusive = true}),
                   bind("move", Composite{.left = control("key.a"),
                                          .right = control("key.d"),
                                          .up = control("key.w"),
                                          .down = control("key.s"),
                                          .opposite = Opposite::last}),
                   bind("move", Direct{control("pad.lstick")},
                        {Deadzone{.shape = Shape::axial,
                                  .inner = half,
                                  .outer = Fixed::from_int(1),
                                  .rescale = true},
                         Clamp{.shape = Shape::radial, .max = Fixed::from_int(1)},
                         Quantize{.step = Fixed{10'000}, .rounding = Rounding::truncate},
                         Curve{.exponent = Fixed::from_int(2)},
                         Invert{.axes = {true, false, false}}}),
                   bind("aim", Direct{control("pad.rstick")},
                        {Curve{.points = {CurvePoint{.in = half, .out = half}}},
                         Lowpass{.rc = 20ms, .per_frame = false}, Average{.window = 10ms},
                         Settle{.tolerance = Fixed{50'000}, .window = 20ms, .timeout = 100ms},
                         Snapback{.from = half, .swing = half, .window = 60ms}}),
                   bind("aim", Direct{control("pad.accel")},
                        {Tilt{.calibrate = false, .still = 1s, .tolerance = Fixed{50'000}}}),
                   bind("aim", Direct{control("pointer.dots")},
                        {IrPointer{.output = PointerOutput::position,
                                   .bar = half,
                                   .fov = Fixed::from_int(40),
                                   .aspect = half}}),
                   bind("look", Direct{control("mouse.move")},
                        {Scale{.by = {half, half, half}, .per = half + half}}),
                   {.actions = {"back"},
                    .source = Direct{control("pad.lefttrigger")},
                    .context = "menu",
                    .consume = false,
                    .press = half,
                    .release = Fixed{400'000},
                    .raw = false,
                    .speed = std::nullopt}},
      .pins = {{.device = {DeviceKind::joy, 2}, .name = "Synthetic pedals"}}};
}

struct Events : retap::EventSink {
  std::vector<retap::InputEvent> all;
  void on_event(const retap::InputEvent& event) override { all.push_back(event); }
};

TEST(Core, TurnsSamplesIntoActions) {
  retap::validate(bindings_in_code());
  retap::Input input(bindings_in_code());
  Events events;
  const std::array samples{change(1ms, Control::pad_a, 1), change(2ms, Control::pad_leftx, 0.75),
                           change(3ms, Control::mouse_movex, 8)};
  input.feed(samples, events);
  input.run_to(4ms, events);
  EXPECT_TRUE(input.command(5ms, {retap::CommandKind::tag, "grounded"}, events).obeyed());
  input.advance(10ms, events);

  const retap::Input copy = input;
  const retap::ActionId look = copy.find_action("look");
  EXPECT_TRUE(copy.down(copy.find_action("jump"), 1));
  EXPECT_EQ(copy.value(copy.find_action("move"))[0].to_double(), -0.25);
  EXPECT_TRUE(copy.is_relative(look));
  EXPECT_EQ(copy.total(look), (retap::Axes{Fixed::from_int(4)}));
  EXPECT_EQ(copy.now(), 10ms);
  EXPECT_EQ(copy.players(), 1);
  EXPECT_EQ(copy.device(retap::DeviceKind::pad), retap::parse_device("pad1"));
  EXPECT_THAT(copy.contexts(), ElementsAre("default"));

  const auto start = std::ranges::find(events.all, EventKind::start, &retap::InputEvent::kind);
  ASSERT_NE(start, events.all.end());
  EXPECT_EQ(start->action, copy.find_action("jump"));
  EXPECT_EQ(start->time, 5ms);
  EXPECT_LT(start->cause, start->id);
  EXPECT_LT(start->id, input.next_event_id());
}

TEST(Core, DisablesRebindsAndSaves) {
  retap::Input input(retap::parse_bindings(retap::format_bindings(bindings_in_code()), "saved"));
  Events events;
  {
    const retap::ScopedDisable disabled(input, events, "jump");
    input.feed(std::array{change(1ms, Control::pad_a, 1)}, events);
    input.restart_filters(2ms, events);
  }
  EXPECT_EQ(retap::reason_name(events.all.back().reason), "disabled");
  const retap::CommandResult result =
      input.command(3ms, retap::parse_command("rebind jump pad.a to pad.x"), events);
  EXPECT_EQ(result.refusal, "");
  EXPECT_THAT(result.conflicts, ElementsAre("hit"));
  EXPECT_EQ(std::get<retap::Direct>(input.bindings().bindings[0].source).control, control("pad.x"));
}

TEST(Core, ReadsAndWritesItsWords) {
  EXPECT_EQ(retap::format_time(retap::parse_time("0:01.5").value_or(retap::kNever)), "1.5s");
  EXPECT_EQ(retap::control_name(control("PAD2.lstick:down")), "pad2.lstick:down");
  EXPECT_EQ(control("pad.lstick:down").sector, retap::Sector::down);
  EXPECT_EQ(retap::control_name({retap::DeviceKind::key}, retap::key_control(44)), "key.space");
  EXPECT_EQ(control("joy.button7").parts[0], retap::nth(Control::first_joy_button, 7));
  EXPECT_EQ(retap::control_type(Control::mouse_wheely), retap::ControlType::relative);
  EXPECT_EQ(retap::device_name({retap::DeviceKind::joy, retap::kMaxPlayers}), "joy8");
  EXPECT_EQ(retap::format_command({.name = "menu", .player = 2}), "push menu@2");
  EXPECT_EQ(retap::format_output(retap::parse_output("led@2 1 0 0")), "led@2 1 0 0");
}

TEST(Core, AnErrorHasItsPlace) {
  EXPECT_FALSE(retap::load_bindings("every_key.toml").actions.empty());
  try {
    retap::parse_bindings("\nbind = 3", "bad.toml");
    ADD_FAILURE();
  } catch (const retap::Error& error) {
    EXPECT_EQ(error.place().line, 2);
    EXPECT_EQ(error.what(), error.place().file + ":2: " + error.cause());
  }
}

// ---- A game ----

class Counter : public retap::Game {
 public:
  explicit Counter(retap::GameSetup setup) : setup_(std::move(setup)) {}

  [[nodiscard]] retap::GameInfo describe() const override {
    return {.build = "counter 1",
            .bindings = "bind = [{ action = 'count', control = 'pad.a' }]",
            .names = {"state:counted", "state:lost"}};
  }

  void frame(retap::Session& session, const retap::Frame& frame) override {
    static const retap::Systems<Counter&, retap::Session&, const retap::FrameInput&> systems(
        {{"report", {"count"}, &Counter::report}, {"count", {}, &Counter::count}});
    // Stands in for a person at a recording.
    if (setup_.live && frame.index % 10 == 0) {
      session.capture(change({}, Control::pad_a, frame.index % 20 == 0 ? 1 : 0));
      session.bookmark("synthetic");
    }
    systems.run(*this, session, session.step(frame.index, frame.time));
  }

  std::optional<std::string> save() override { return std::to_string(count_); }
  bool load(std::string_view bytes) override {
    count_ = std::stoi(std::string(bytes));
    return true;
  }

 private:
  void count(retap::Session& session, const retap::FrameInput& input) {
    const EventId press = input.started("count");
    if (press == EventId::none) return;
    if (!input.down("count")) session.drop("count", "brief", input.actions.back().id);
    ++count_;
    session.event("state:counted", press);
    session.output(
        {.kind = retap::OutputKind::rumble, .levels = {Fixed::from_int(1)}, .duration = 5ms},
        press);
  }

  void report(retap::Session& session, const retap::FrameInput& input) const {
    session.value("count", count_);
    session.value("held", input.value("count"));
    session.value("name", setup_.settings.contains("name") ? setup_.settings.at("name") : "none");
  }

  retap::GameSetup setup_;
  int count_ = 0;
};

/// Keeps its own loop, and reads the samples itself.
struct Loader : retap::Game {
  void run(retap::Session& session) override {
    const retap::ScopedDisable no_actions(session, "all");
    while (const std::optional<retap::Frame> frame = session.begin_frame()) {
      const retap::FrameInput& input = session.input_until(frame->time);
      for (std::size_t i = 0; i < input.samples.size(); ++i) {
        if (input.samples[i].control != Control::pad_a) continue;
        session.event("seen:a", input.sample_events[i]);
      }
      if (frame->index == 0) session.loading();
      if (frame->index == 0) session.sync("ready");
      session.end_frame(frame->time);
    }
  }
};

const retap::Games& games() {
  static const retap::Games games{
      {"counter", [](const retap::GameSetup& setup) { return std::make_unique<Counter>(setup); }},
      {"loader", [](const retap::GameSetup&) { return std::make_unique<Loader>(); }}};
  return games;
}

TEST(Game, PlaysAScenario) {
  using namespace retap::gtest;
  const Trace trace = Scenario("game counter\nset name ten").at(105ms, "tap pad.a").run("10hz");
  EXPECT_THAT(trace, HasEvent("drop:count"));
  EXPECT_THAT(trace, HasEventCount("state:lost", 0));
  EXPECT_THAT(trace, HasValue("count", 0, 100ms));
  EXPECT_THAT(trace, HasLatency("input:pad.a", "state:counted", 95ms));
  EXPECT_EQ(trace.value("name"), retap::Value("ten"));
  EXPECT_THAT(trace.latencies("input:pad.a", "state:counted"), ElementsAre(95ms));

  const retap::TraceEvent counted = trace.events("state:counted").at(0);
  const retap::TraceFrame& frame = trace.frames().at(static_cast<std::size_t>(counted.frame));
  EXPECT_EQ(counted.full_name(), counted.stage + ":" + counted.name);
  EXPECT_EQ(counted.step, frame.last_step);
  EXPECT_EQ(frame.time, 200ms);
  EXPECT_EQ(frame.values.at(0).name, "count");
  EXPECT_THAT(Scenario("game loader").at(105ms, "tap pad.a").run(), HasEventCount("seen:a", 2));
}

TEST(Game, RecordsItself) {
  struct Brief : Counter {
    using Counter::Counter;
    retap::SelfRecorder* recorder = nullptr;
    void frame(retap::Session& session, const retap::Frame& frame) override {
      Counter::frame(session, frame);
      if (frame.index == 69) recorder->stop();
    }
  };
  const retap::GameSetup setup{.settings = {{"name", "live"}}, .seed = 7, .date = 0, .live = true};
  retap::SelfRecorder recorder({.game = "counter",
                                .setup = setup,
                                .keep = 1min,
                                .max_bytes = 1 << 20,
                                .checkpoint_every = 100ms,
                                .rate = "500hz"});
  Brief game(setup);
  game.recorder = &recorder;
  recorder.run(game);
  const retap::SavedTake saved = recorder.save("own.take");
  EXPECT_TRUE(saved.has_hashes);
  EXPECT_LT(saved.from, saved.to);
  const std::array words{"studio",  "replay", "own.take", "--game",
                         "counter", "--rate", "recorded", "-q"};
  EXPECT_EQ(retap::main(words.size(), words.data(), games()), 0);
}

}  // namespace

int main(int argc, char** argv) { return retap::gtest::main(argc, argv, games(), "class.retap"); }
