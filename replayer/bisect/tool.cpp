#include "bisect/tool.hpp"

#include <poll.h>

#include <array>

#include "base/process/signals.hpp"
#include "games/game_output.hpp"
#include "games/kept_process.hpp"

namespace retap {
namespace {

constexpr int kLookMilliseconds = 100;

/// These would lead git to the user's own repository.
std::vector<std::string> environment_words() {
  std::vector<std::string> words{"env"};
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_PREFIX"}) {
    words.insert(words.end(), {"-u", name});
  }
  return words;
}

}  // namespace

ToolResult run_tool(const std::vector<std::string>& words, const std::string& folder,
                    const std::function<void(std::string_view)>& on_line) {
  Launch launch{.words = environment_words(), .directory = folder, .is_game = false};
  launch.words.insert(launch.words.end(), words.begin(), words.end());
  KeptProcess process(launch);
  GameOutput output(process.take_output());
  for (bool ended = false; !ended;) {
    std::array<pollfd, 2> watched{
        {{process.end_descriptor(), POLLIN, 0}, {output.descriptor(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), kLookMilliseconds);
    if (StopSignals::received()) throw Error("interrupted");
    ended = watched[0].revents != 0;
    ended ? output.read() : void(output.read_some());
    output.take_lines(
        ended || !on_line, on_line ? on_line : [](std::string_view /*line*/) {});
  }
  return {process.read_end(), output.ending()};
}

}  // namespace retap
