// Each way to begin in the middle of a take: `trim`, `play … from`, and the self recorder's tail.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "edit/trim.hpp"
#include "feeds/live/recent_play.hpp"
#include "feeds/record_feed.hpp"
#include "retap/bindings_file.hpp"
#include "retap/input.hpp"
#include "support/numbers.hpp"
#include "support/scratch.hpp"
#include "take/take_writer.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kCutBindings = R"(
bind = [
  { action = "jump", control = "pad.a" },
  { action = "use", control = "key.e" },
  { action = "map", control = "pad.dpup" },
  { action = "fire", control = "pad.righttrigger" },
  { action = "right", control = "pad.lstick:right" },
  { action = "slant", control = "pad.lstick:up_right" },
  { action = "up", control = "pad.lstick:up" },
  { action = "aim", control = "pad.lefttrigger", filters = [{ kind = "lowpass", rc = "20ms" }] },
  { action = "pick", control = "pad.a", context = "menu" },
]
context.menu.opaque = true
action.jump.blocked_by = ["stunned"]
action.use.blocked_by = ["stunned"]
)";

/// The direction pad is on an analog axis, as on many arcade sticks.
constexpr const char* kCutChannels = R"(
channel 0 pad button A as pad.a
channel 1 pad absolute Y as pad.dpup below pad.dpdown range -100 0 100
channel 2 pad absolute RZ as pad.righttrigger range 0 0 100
)";

enum class Cut : std::uint8_t { trim, play_from, tail };

/// What a core makes of a take from some time on.
class AfterCut final : private EventSink {
 public:
  std::set<std::string> held;        ///< the actions that are down at that time
  std::set<std::string> at_the_cut;  ///< those that start at that very time
  std::vector<std::string> later;    ///< starts, and the presses of the devices

  AfterCut(const Playback& playback, Micros cut) : cut_(cut) {
    RecordFeed feed(playback, {.commands = true});
    play_until(feed, cut);
    for (int action = 0; action < std::ssize(bindings_.actions); ++action) {
      if (core_.down(ActionId{action})) held.insert(bindings_.actions[action].name);
    }
    play_until(feed, 1min);
  }

 private:
  void play_until(Feed& feed, Micros time) {
    for (const Cue* cue = nullptr; (cue = feed.peek()) != nullptr && cue->sample.time <= time;
         feed.pop()) {
      if (cue->command) {
        core_.command(cue->sample.time, cue->command->command, *this);
      } else {
        core_.feed({&cue->sample, 1}, *this);
      }
    }
    core_.run_to(time, *this);
  }

  void on_event(const InputEvent& event) override {
    if (event.kind != EventKind::start && event.kind != EventKind::press) return;
    const std::string name = event.kind == EventKind::start
                                 ? bindings_.actions[static_cast<int>(event.action)].name
                                 : control_name(event.control);
    if (event.time == cut_ && event.kind == EventKind::start) at_the_cut.insert(name);
    if (event.time > cut_) later.push_back(name + " " + format_time(event.time - cut_));
  }

  Micros cut_;
  Bindings bindings_ = parse_bindings(kCutBindings, "cuts.toml");
  Input core_{bindings_};
};

class Cuts : public testing::TestWithParam<Cut> {
 protected:
  AfterCut whole(const std::string& text, Micros cut) {
    return {{scratch_.write("whole.txt", kCutChannels + text + "\nend 10s")}, cut};
  }

  AfterCut part(const std::string& text, Micros cut) {
    const std::string path = scratch_.write("whole.txt", kCutChannels + text + "\nend 10s");
    if (GetParam() == Cut::play_from) return {{.path = path, .from = cut}, 0s};
    const std::string kept = scratch_.path("part.take");
    if (GetParam() == Cut::trim) {
      trim_take(path, {}, {cut}, *create_take(kept, true));
      return {{kept}, 0s};
    }
    write_tail(path, cut, *create_take(kept, true));
    return {{kept}, cut};
  }

 private:
  static void write_tail(const std::string& path, Micros cut, RecordSink& sink) {
    const auto source = open_input(path);
    std::deque<std::string> texts;
    std::vector<Record> records;
    for (auto batch = source->read(); !batch.empty(); batch = source->read()) {
      for (const Record& record : batch)
        records.emplace_back(record).text = texts.emplace_back(record.text);
    }
    TakeHeader header = source->header();
    header.play = {.bindings = kCutBindings};
    EvictedPlay past(header);
    const auto kept = std::ranges::upper_bound(records, cut, {}, &Record::time);
    for (const Record& record : std::span(records.begin(), kept)) past.add(header, record);
    past.add(header, {.time = cut, .kind = RecordKind::frame});
    sink.write(header, past.opening_records(header, texts));
    sink.write(header, {kept, records.end()});
    sink.finish(header, source->end_time());
  }

  Scratch scratch_;
};

INSTANTIATE_TEST_SUITE_P(Each, Cuts, testing::Values(Cut::trim, Cut::play_from, Cut::tail));

TEST_P(Cuts, WhatIsHeldPressesAtTheCut) {
  EXPECT_THAT(part("at 1ms press pad.a\nat 2ms focus\nat 3ms press pad.righttrigger\n"
                   "at 4ms move pad.lstick to 0.7 0.7\nat 5ms press pad.dpup",
                   1s)
                  .held,
              testing::ElementsAre("fire", "jump", "map", "slant"));
  EXPECT_THAT(part("at 1ms press pad.righttrigger\nat 2ms blur\nat 3ms focus\n"
                   "at 4ms release pad.righttrigger\nat 5ms press pad.righttrigger",
                   1s)
                  .held,
              testing::ElementsAre("fire"));
}

TEST_P(Cuts, WhatWasHeldAcrossALossStaysUp) {
  const std::string presses =
      "at 1ms press pad.a\nat 1ms press pad.righttrigger\nat 1ms press pad.lefttrigger\n"
      "at 1ms raw 1 100\nat 1ms move pad.lstick to 1 0\n";
  for (const char* loss :
       {"at 200ms blur\nat 300ms focus",
        "at 200ms gap pad\nat 200ms state 0 1\nat 200ms state 1 100\nat 200ms state 2 100",
        "at 200ms gap pad\nat 1.5s state 0 1\nat 1.5s state 1 100\nat 1.5s state 2 100"}) {
    SCOPED_TRACE(loss);
    // A game that records itself hands over samples, so no `state` comes after its cut.
    if (GetParam() == Cut::tail && std::string_view(loss).ends_with("1.5s state 2 100")) continue;
    const AfterCut cut = part(presses + loss + "\nat 2s raw 1 99\nat 2s raw 2 90", 1s);
    EXPECT_THAT(cut.at_the_cut, testing::IsEmpty());
    EXPECT_THAT(cut.later, testing::IsEmpty());
  }
}

TEST_P(Cuts, AButtonThatWasPressedInAMenuStartsNothingOutsideIt) {
  const AfterCut cut = part(
      "at 1ms command \"push menu\"\nat 2ms press pad.a\nat 3ms command \"pop menu\"\nat 4ms press "
      "key.e",
      1s);
  EXPECT_THAT(cut.held, testing::ElementsAre("use"));
  EXPECT_THAT(cut.at_the_cut, testing::Not(testing::Contains("jump")));
}

TEST_P(Cuts, EachHeldPressMeetsTheTagsThatItMet) {
  // A game that records itself gives its tags first, and so holds nothing that they now block.
  if (GetParam() == Cut::tail) return;
  const std::string tag = "command \"tag stunned\"";
  const std::string untag = "command \"untag stunned\"";
  std::vector<std::string> steps{tag, tag, untag, "press pad.a", "press key.e"};
  std::ranges::sort(steps);
  do {
    // A take that was trimmed before has all of these at one instant.
    for (const int apart : {0, 10}) {
      std::string text;
      int time = 0;
      for (const std::string& step : steps)
        text += fmt::format("at {}ms {}\n", time += apart, step);
      for (int frame = 0; frame < 100; ++frame) {
        text += fmt::format("at {}ms {}\n", 100 + frame, frame % 2 == 0 ? untag : tag);
      }
      EXPECT_EQ(part(text, 1s).held, whole(text, 1s).held) << text.substr(0, 200);
    }
  } while (std::ranges::next_permutation(steps).found && !HasFailure());
}

TEST(CutState, KeepsFewCommandsOfATagThatIsSetEveryFrame) {
  CutState cut;
  for (int frame = 0; frame < 10'000; ++frame) {
    const Micros time = 16ms * frame;
    cut.add({.time = time, .value = Fixed::from_int(frame % 2), .control = Control::pad_a});
    cut.add_command(time, frame % 2 == 0 ? "tag grounded" : "untag grounded");
  }
  EXPECT_THAT(
      cut.commands(),
      testing::ElementsAre(testing::Field(&CutState::EarlierCommand::text, "tag grounded"),
                           testing::Field(&CutState::EarlierCommand::text, "untag grounded")));
}

std::string random_input(SplitMix64& dice) {
  const auto pick = [&dice](std::initializer_list<const char*> words) {
    return std::string(words.begin()[dice.next() % words.size()]);
  };
  const auto level = [&] { return pick({"0", "0", "0.2", "0.4", "0.45", "0.6", "1"}); };
  std::string text;
  for (int step = 1; step <= 40; ++step) {
    const std::string at = fmt::format("at {}ms ", 10 * step);
    const auto roll = dice.next() % 16;
    if (roll < 4) {
      text += at + pick({"press pad.a", "release pad.a", "press key.e", "release key.e"});
    } else if (roll < 5) {
      text += at + "raw 1 " + pick({"0", "100", "99", "-100"});
    } else if (roll < 8) {
      text += at + "move pad.righttrigger to " + level();
    } else if (roll < 12) {
      text += at + "move pad.lstick to " + level();
      text += " " + level();
    } else if (roll < 15) {
      text += at + pick({"blur", "focus", "focus", "focus", "unplug pad", "plug pad", "plug pad"});
    } else {
      text += fmt::format("{0}gap pad\n{0}state 0 1\n{0}state 1 100\n{0}state 2 60", at);
    }
    text += '\n';
  }
  return "device pad Pad present\n" + text;
}

TEST_P(Cuts, GiveNoPressThatTheWholeTakeLacks) {
  std::size_t presses = 0;
  for (std::uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SplitMix64 dice(seed);
    const std::string text = random_input(dice);
    const Micros cut = 10ms * static_cast<int>(dice.next() % 40) + 5ms;
    SCOPED_TRACE(fmt::format("seed {}, cut at {}:\n{}", seed, format_time(cut), text));
    const AfterCut all = whole(text, cut);
    const AfterCut rest = part(text, cut);
    EXPECT_THAT(rest.at_the_cut, testing::IsSubsetOf(all.held));
    EXPECT_THAT(rest.later, testing::IsSubsetOf(all.later));
    // Nor is any lost, but for the `input:` event of one axis of a stick that was held from before.
    for (const std::string& press : all.later) {
      if (press.starts_with("pad.left")) continue;
      EXPECT_THAT(rest.later, testing::Contains(press));
    }
    presses += rest.at_the_cut.size() + rest.later.size();
  }
  EXPECT_GT(presses, 1000U);
}

}  // namespace
}  // namespace retap::test
