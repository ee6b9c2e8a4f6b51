#include "analyses/trials/take_inputs.hpp"

#include <cmath>
#include <random>

#include "script/format_script.hpp"
#include "subjects.hpp"
#include "text/step_player.hpp"

namespace retap::test {
namespace {

std::string lines_for(const std::string& text, const InputDetail& detail, PlayStep part = {}) {
  const Scratch scratch;
  part.path = scratch.write("play.txt", text);
  const ScriptTest test{.name = "t", .lines = take_inputs(part, Micros{0}, detail)};
  return format_script({&test, 1}, {}).substr(std::string_view("test \"t\"\n").size());
}

TEST(TakeInputs, ReadAsAPersonWouldWriteThem) {
  const std::string play =
      "at 0ms press pad2.a\nat 10ms move pad.lstick to 1 -0.5 over 80ms\nat 70ms release pad2.a\n"
      "at 300ms move mouse.move by 3 0\nat 305ms move mouse.move by 4 -1\n"
      "at 400ms move pad.lstick to 0 0\nat 500ms unplug pad\nat 600ms press key.w\n";
  EXPECT_EQ(lines_for(play, {.tolerance = std::nullopt}),
            "  at 0ms tap pad2.a for 70ms\n  at 500ms unplug pad\n  at 600ms press key.w\n");
  EXPECT_EQ(lines_for(play, {}, {.from = Micros{290'000}, .to = Micros{450'000}}),
            "  at 0ms move pad.lstick to 1 -0.5\n  at 10ms move mouse.move by 7 -1\n"
            "  at 110ms move pad.lstick to 0 0\n");
}

TEST(TakeInputs, AStickStaysNearItsPathInFewLines) {
  constexpr int kReports = 3000;
  std::mt19937 random(7);
  std::vector<double> path;
  std::string text;
  for (int report = 0; report < kReports; ++report) {
    const double noise = static_cast<double>(random() % 200) / 10'000;
    path.push_back(std::round(1000 * (0.9 * std::sin(report / 70.0) + noise)) / 1000);
    text += fmt::format("at {}ms move pad.leftx to {}\n", report, path.back());
  }
  const Scratch scratch;
  const PlayStep take{scratch.write("play.txt", text)};
  for (const auto& [tolerance, most_lines] : {std::pair(0.0, kReports), {0.05, kReports / 30}}) {
    const std::vector<TimedLine> lines = take_inputs(take, {}, {Fixed::from_double(tolerance)});
    EXPECT_LE(lines.size(), most_lines);
    StepPlayer player;
    for (const TimedLine& line : lines) player.add(line.at.offset, std::get<InputStep>(line.step));
    double position = 0;
    double worst = 0;
    for (int report = 0; report < kReports; ++report) {
      for (; player.peek() != nullptr && player.peek()->time <= Micros{report * 1000};
           player.pop()) {
        if (player.peek()->control == Control::pad_leftx)
          position = player.peek()->value.to_double();
      }
      worst = std::max(worst, std::abs(position - path[report]));
    }
    // Positions are also rounded to hundredths.
    EXPECT_LE(worst, tolerance * 1.1 + 1e-9);
  }
}

}  // namespace
}  // namespace retap::test
