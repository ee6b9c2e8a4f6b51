#include "games/game_output.hpp"

#include <array>

#include "base/quoting.hpp"
#include "run/run_failure.hpp"

namespace retap {
namespace {

constexpr std::size_t kMaxOutputInFrame = std::size_t{8} << 20;
constexpr std::size_t kRecentOutput = std::size_t{1} << 20;
constexpr int kEndingLines = 12;
constexpr std::size_t kEndingLineWidth = 200;

}  // namespace

void GameOutput::read() {
  while (read_some()) {
  }
}

bool GameOutput::read_some() {
  if (!pipe_.is_open()) return false;
  std::array<char, 65536> bytes;
  const ssize_t count = ::read(pipe_.get(), bytes.data(), bytes.size());
  if (count == 0) pipe_.close();
  if (count <= 0) return false;
  const std::string_view printed(bytes.data(), static_cast<std::size_t>(count));
  untaken_ += printed;
  recent_ += printed;
  if (recent_.size() > 2 * kRecentOutput) recent_.erase(0, recent_.size() - kRecentOutput);
  if (untaken_.size() > kMaxOutputInFrame) {
    pipe_.close();
    throw RunFailure("the game flooded its output, past the limit of 8 MiB a frame");
  }
  return true;
}

void GameOutput::take_lines(bool to_the_end, const std::function<void(std::string_view)>& each) {
  if (to_the_end && !untaken_.empty() && !untaken_.ends_with('\n')) untaken_ += '\n';
  std::size_t start = 0;
  for (std::size_t end = 0; (end = untaken_.find('\n', start)) != std::string::npos;
       start = end + 1) {
    std::string_view line = std::string_view(untaken_).substr(start, end - start);
    if (line.ends_with('\r')) line.remove_suffix(1);
    each(line);
  }
  untaken_.erase(0, start);
}

std::string GameOutput::ending() const {
  std::string shown;
  std::string_view rest = recent_;
  for (int lines = 0; lines < kEndingLines; ++lines) {
    rest = rest.substr(0, rest.find_last_not_of("\r\n") + 1);
    if (rest.empty()) break;
    const std::size_t start = rest.rfind('\n') + 1;
    const std::string_view line = rest.substr(start);
    shown.insert(0, "\n  | " + printable(line.substr(0, kEndingLineWidth)) +
                        (line.size() > kEndingLineWidth ? "..." : ""));
    rest = rest.substr(0, start);
  }
  return shown;
}

}  // namespace retap
