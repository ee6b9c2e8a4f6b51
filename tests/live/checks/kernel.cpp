#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/mount.h>

#include <future>
#include <thread>

#include "evdev/codes.hpp"
#include "live/checks/uinput_device.hpp"
#include "live/live_source.hpp"
#include "live/rigs/models.hpp"
#include "live/rigs/recorder_process.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

/// Plays a pad at 1 kHz: two axes in each report, and a button in every fiftieth.
class Hands {
 public:
  /// Returns `pad ABS_X 7 at 1500` for each event, counted from the first that was ever played.
  Lines play(UinputDevice& pad, int reports) {
    Lines lines;
    const Micros start = monotonic_now();
    for (int report = 0; report < reports; ++report) {
      std::this_thread::sleep_for(start + report * 1ms - monotonic_now());
      ++step_;
      std::vector<InputChange> changes{{EV_ABS, ABS_X, step_}, {EV_ABS, ABS_RY, -step_}};
      if (step_ % 50 == 0) changes.push_back({EV_KEY, BTN_Y, step_ / 50 % 2});
      for (const input_event& event : pad.send(changes)) lines.push_back(describe(event));
    }
    fmt::print("played {} reports in {}\n", reports, format_time(monotonic_now() - start));
    return lines;
  }

  Lines press(UinputDevice& pad, std::uint16_t button, int down = 1) {
    return {describe(pad.send({{EV_KEY, button, down}}).at(0))};
  }

  [[nodiscard]] int step() const { return step_; }

 private:
  std::string describe(const input_event& event) {
    const Micros time =
        std::chrono::seconds(event.input_event_sec) + Micros(event.input_event_usec);
    first_ = std::min(first_, time);
    return fmt::format("pad {} {} at {}", evdev_name({event.type, event.code}), event.value,
                       (time - first_).count());
  }

  int step_ = 0;
  Micros first_ = kNever;
};

/// The take's lines in `Hands`' form, less the states.
Lines timed_lines(const Recorded& take) {
  const Lines raw = take.raw();
  const Micros first = take.records.at(0).time - take.records.at(0).late;
  Lines lines;
  for (std::size_t index = 0; index < raw.size(); ++index) {
    const Record& record = take.records[index];
    if (record.kind == RecordKind::value) {
      lines.push_back(
          fmt::format("{} at {}", raw[index], (record.time - record.late - first).count()));
    } else if (record.kind != RecordKind::state) {
      lines.push_back(raw[index]);
    }
  }
  return lines;
}

TEST(Kernel, EveryEventHasItsTimeThroughAHotPlugAndAnOverflow) {
  const Scratch scratch;
  std::optional<UinputDevice> pad(model_pad());
  RecorderProcess recorder(scratch, "retap record --source evdev");
  Hands hands;
  Lines expected;
  const auto expect = [&expected](const Lines& lines) {
    expected.insert(expected.end(), lines.begin(), lines.end());
  };

  expect(hands.play(*pad, 2000));
  std::this_thread::sleep_for(10ms);  // the kernel keeps nothing of a device that has left
  pad.reset();
  pad.emplace(model_pad());
  recorder.await("was plugged in");
  expect({"unplug pad", "plug pad"});
  expect(hands.play(*pad, 2000));
  expect(hands.press(*pad, BTN_A));
  recorder.await("last pad.a");

  recorder.signal(SIGSTOP);
  std::this_thread::sleep_for(100ms);
  hands.press(*pad, BTN_A, 0);
  hands.press(*pad, BTN_B);
  hands.play(*pad, 500);
  const int position_after_gap = hands.step();
  recorder.signal(SIGCONT);
  recorder.await("lost input");
  expect({"gap pad"});
  expect(hands.play(*pad, 2000));

  const Recorded take = recorder.stop();
  const Lines recorded = timed_lines(take);
  const auto [got, wanted] = std::ranges::mismatch(recorded, expected);
  EXPECT_EQ(got == recorded.end() ? "the end" : *got,
            wanted == expected.end() ? "the end" : *wanted);
  const Lines raw = take.raw();
  const Lines after_gap(std::ranges::find(raw, "gap pad"), raw.end());
  EXPECT_THAT(after_gap, testing::Contains("state pad BTN_EAST 1"));
  EXPECT_THAT(after_gap, testing::Contains(fmt::format("state pad ABS_X {}", position_after_gap)));
  EXPECT_THAT(after_gap, testing::Not(testing::Contains("state pad BTN_SOUTH 1")));
  fmt::print("{} of {} events are as the kernel gave them\n", got - recorded.begin(),
             expected.size());
}

void expect_the_same_from_either_source(const EvdevDescription& model) {
  SCOPED_TRACE(model.name);
  UinputDevice pad(model);
  const Scratch by_sdl;
  const Scratch by_evdev;
  RecorderProcess sdl(by_sdl, "retap record");
  RecorderProcess evdev(by_evdev, "retap record --source evdev");
  std::vector<InputChange> changes;
  changes.reserve(model.keys.size());
  for (const auto key : model.keys) changes.push_back({EV_KEY, key, 1});
  for (const auto& [code, axis] : model.absolute) {
    changes.push_back({EV_ABS, code, axis.max});
    changes.push_back({EV_ABS, code, axis.min});
  }
  for (const InputChange& change : changes) {
    pad.send({change});
    std::this_thread::sleep_for(20ms);
  }
  const Lines from_evdev = evdev.stop().decoded();
  EXPECT_GE(from_evdev.size(), changes.size());
  EXPECT_THAT(sdl.stop().decoded(), testing::UnorderedElementsAreArray(from_evdev));
}

TEST(Kernel, APadHasTheSameControlsFromEitherSource) {
  EvdevDescription model = model_pad();
  expect_the_same_from_either_source(model);
  model.product = 0xfff0;  // which SDL's database lacks
  for (const auto& [name, vendor] : {std::pair<const char*, std::uint16_t>{"Microsoft's", 0x045e},
                                     {"Sony's", 0x054c},
                                     {"Anyone's", 0xfff0}}) {
    model.name = name;
    model.vendor = vendor;
    expect_the_same_from_either_source(model);
  }
  model.name = "Flight stick";
  model.keys = {BTN_0, BTN_TRIGGER, BTN_TOP, BTN_TRIGGER_HAPPY3};
  model.absolute.erase(ABS_Z);
  model.absolute.erase(ABS_RZ);
  expect_the_same_from_either_source(model);
}

TEST(Kernel, AConstantForceReachesAWheel) {
  UinputDevice wheel({.name = "Test Wheel",
                      .bus = BUS_USB,
                      .keys = {BTN_TRIGGER},
                      .absolute = {{ABS_X, {.min = -100, .max = 100}}, {ABS_Y, {.max = 255}}}},
                     true);
  auto sent = std::async([] {
    return open_sdl_source({.own_window = false})
        ->send({DeviceKind::joy}, parse_output("force 0.5 for 200ms"));
  });
  std::optional<ff_effect> played;
  while (sent.wait_for(1ms) != std::future_status::ready) {
    if (const auto effect = wheel.serve_effects()) played = effect;
  }
  EXPECT_TRUE(sent.get());
  ASSERT_TRUE(played);
  constexpr int kToTheRight = 0xC000;
  EXPECT_EQ(played->direction, kToTheRight);
  EXPECT_EQ(played->u.constant.level, 16384);
  EXPECT_EQ(played->replay.length, 200);
}

TEST(Kernel, AFullDiskIsReportedAndRecovered) {
  UinputDevice pad(model_pad());
  const Scratch scratch;
  ASSERT_EQ(mount("small", scratch.path().c_str(), "tmpfs", 0, "size=4k"), 0);
  RecorderProcess recorder(scratch, "retap record --source evdev");
  Hands hands;
  Lines played;
  while (played.size() < 100'000 && recorder.err().find("disk is full") == std::string::npos) {
    std::ranges::move(hands.play(pad, 2000), std::back_inserter(played));
  }
  EXPECT_EQ(recorder.wait().status, 2);

  const Scratch with_room;
  with_room.write("a.take", scratch.read("a.take"));
  umount(scratch.path().c_str());
  const Lines recovered = timed_lines(recover_recording(with_room));
  played.resize(recovered.size());
  EXPECT_EQ(recovered, played);
  fmt::print("recovered {} events from 4 KiB\n", recovered.size());
}

}  // namespace
}  // namespace retap::test
