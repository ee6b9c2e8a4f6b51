// Runs a command with a synthetic evdev pad that plays by itself: scripts/check-sdl-games has no
// real one.   with_pad 'COMMAND'

#include <array>
#include <cstdlib>
#include <thread>

#include "live/rigs/mock_input.hpp"
#include "live/rigs/models.hpp"

int main(int count, char** arguments) {
  using namespace retap::test;
  using namespace std::chrono_literals;
  constexpr auto kMoves = std::to_array<InputChange>({{EV_KEY, BTN_A, 1},
                                                      {EV_KEY, BTN_A, 1},
                                                      {EV_ABS, ABS_X, 32767},
                                                      {EV_ABS, ABS_Y, -32768},
                                                      {EV_ABS, ABS_Y, 32767},
                                                      {EV_KEY, BTN_A, 1},
                                                      {EV_ABS, ABS_X, -32768}});
  if (count != 2) return 2;
  setenv("SDL_AUDIODRIVER", "dummy", 1);  // ALSA's search for cards overflows a table of umockdev's
  MockInput input;
  MockNode& pad = input.plug(model_pad());
  const std::jthread player([&](const std::stop_token& stop) {
    for (std::size_t turn = 0; !stop.stop_requested(); ++turn) {
      const InputChange move = kMoves.at(turn % kMoves.size());
      std::this_thread::sleep_for(100ms);
      pad.send({move});
      std::this_thread::sleep_for(350ms);
      pad.send({{move.type, move.code, 0}});
    }
  });
  // umockdev does not see a fork's closefrom, and would take a low descriptor that is used again
  // for the pad.
  const std::string command =
      "exec 3>&2 4>&2 5>&2 6>&2 7>&2 8>&2 9>&2; " + MockInput::mocked(arguments[1]);
  return std::system(command.c_str()) == 0 ? 0 : 1;
}
