#pragma once

#include <poll.h>

#include <chrono>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "games/game_output.hpp"
#include "games/kept_process.hpp"
#include "games/line_socket.hpp"
#include "retap/time.hpp"

namespace retap {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 20;

/// The time that `GameChannel::allow` gave has run out.
struct OutOfTime {};

/// A game's process and the lines to and from it. Whatever it waits for, it also reads the game's
/// output and watches for its end. A wait may throw `OutOfTime` or `RunFailure`.
class GameChannel {
 public:
  /// Throws `Error`.
  explicit GameChannel(Launch launch);

  [[nodiscard]] const std::string& token() const { return token_; }
  GameOutput& output() { return output_; }

  /// The wall-clock time for all waits from now on.
  void allow(Micros time);

  /// Waits for a connection whose first line `admits` accepts, and closes all others. False if
  /// the process ends first.
  bool accept(const std::function<bool(std::string_view)>& admits);
  [[nodiscard]] int refused() const { return refused_; }

  /// Once it has connected: whether the game is a child of the process that was started.
  [[nodiscard]] bool has_launcher() const { return !process_.holds_socket(); }

  /// Valid until the next call. Empty once the game has ended or closed the connection.
  std::optional<std::string_view> receive(std::size_t limit = kMaxMessageBytes);
  void send(std::string_view line);

  ProcessEnd wait_for_end();

 private:
  bool admit_one(std::list<LineSocket>& callers,
                 const std::function<bool(std::string_view)>& admits);
  void wait(std::vector<pollfd> watched);

  std::string token_;
  LoopbackListener listener_;
  KeptProcess process_;
  GameOutput output_;
  LineSocket socket_;
  std::optional<ProcessEnd> end_;
  std::chrono::steady_clock::time_point deadline_;
  int refused_ = 0;
};

}  // namespace retap
