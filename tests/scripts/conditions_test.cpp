#include <gtest/gtest.h>

#include "workspace.hpp"

namespace retap::test {
namespace {

/// At 100 Hz a frame is 10 ms.
std::string leaper(const std::string& takes, int lag) {
  return "game leaper\nrates 100hz\nset takes " + takes + "\nset lag " + std::to_string(lag) +
         "\ntest t\n";
}

std::string taps(std::initializer_list<int> times) {
  std::string lines;
  for (const int time : times) lines += "at " + std::to_string(time) + "ms tap pad.a for 5ms\n";
  return lines;
}

const std::string kEach = "expect each input:pad.a -> state:jumping within ";

TEST(Conditions, KeepOnlyThePressesBeforeWhichTheyHeld) {
  const std::string head =
      "game platformer\nrates 30hz 144hz\ntest t\n" + taps({105, 400, 1500}) + kEach + "50ms";
  Workspace().expect_all(0, head,
                         {{" if player.y == 0"},
                          {" if player.y < 1 and player.y <= 0.1 +- 0.01"},
                          {" if answered"},
                          {" if answered if player.y >= 0"},
                          {" if player.y >= 0 if answered"}});
  Workspace().expect_all(
      1, head,
      {{"", "1 of 3 input:pad.a got no state:jumping"},
       {" if player.y > 0", "kept 1 of 3 input:pad.a, for which player.y > 0 held"},
       {" if player.y > 99", "kept 0 of 3 input:pad.a"},
       {" if answered and player.y > 99", "kept 0 of 3 input:pad.a"}});
  Workspace().expect_all(2, head,
                         {{" if player.yy == 0", R"(unknown value "player.yy"; did you mean)"},
                          {" if player.y", R"(expected "answered", or a condition)"},
                          {" if player.y < low", "text is only compared"}});
}

TEST(Conditions, LookAtTheFrameBefore) {
  // `air` turns 1 in the frame at 300 ms, and 0 in that at 600 ms.
  const std::string line = "expect latency input:pad.a -> state:jumping < 20ms if air == 1";
  const Workspace space;
  expect_outcome(space.test(leaper("all", 0) + taps({0, 300, 601}) + line), 1, "kept 0 of 3");
  expect_outcome(space.test(leaper("all", 0) + taps({301}) + line), 0);
  expect_outcome(space.test(leaper("all", 0) + taps({600}) + line), 0);
}

TEST(Conditions, APressThatIsLeftOutTakesNoKeptAnswer) {
  const Workspace space;
  const auto passes = [&](int lag, const std::string& lines) {
    expect_outcome(space.test(leaper("ground", lag) + lines + kEach + "80ms if air == 0"), 0);
  };
  passes(0, taps({100, 400, 500, 700, 1400, 1700}));
  passes(3, taps({590, 620}));
  passes(6, taps({290, 320}));  // it comes between the kept press and its answer
  passes(6, taps({100, 290, 350}));
  passes(2, "at 0ms tap pad.a every 30ms until 3s\n");
  // Each follows one that is left out by 40 ms, and the last answer is a frame late.
  passes(0, taps({570, 610, 1570, 1610, 2570, 2610, 3580, 3610}));
}

TEST(Conditions, ItsOwnAnswerGoesToNoKeptPress) {
  const Workspace space;
  // The kept press is eaten, and the next is answered within the limit of both.
  expect_outcome(space.test(leaper("air", 1) + taps({200, 400}) + kEach + "1s if air == 0"), 1,
                 "1 of 1 input:pad.a got no state:jumping");
  // Each takes 100 ms, though the first answer comes 30 ms after the kept press.
  expect_outcome(space.test(leaper("all", 10) + taps({550, 620}) + kEach + "50ms if air == 0"), 1,
                 "100ms (10 frames) from the input:pad.a at 620ms");
  expect_outcome(space.test(leaper("all", 10) + taps({550, 620}) + kEach + "100ms if air == 0"), 0);
  expect_outcome(space.test(leaper("all", 10) + taps({480, 550, 620}) + kEach + "50ms if air == 0"),
                 1, "100ms (10 frames)");
}

}  // namespace
}  // namespace retap::test
