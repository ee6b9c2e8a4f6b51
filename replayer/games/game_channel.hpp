#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/event_loop.hpp"
#include "base/process/process.hpp"
#include "games/fresh_home.hpp"
#include "retap/time.hpp"

namespace retap::inline games {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 20;

inline constexpr const char* kFloodWords =
    "the game flooded its output, past the limit of 8 MiB a frame";

/// The time that `GameChannel::set_timeout` gave has run out.
struct OutOfTime {};

/// A game's process and the lines to and from it. Whatever it waits for, it also reads the game's
/// output and watches for its end. A wait may throw `OutOfTime` or `RunFailure`.
class GameChannel {
 public:
  /// `home` is copied to make its home folder. Throws `Error`.
  GameChannel(Launch launch, const std::string& home);

  /// In a copy of this process, for a copy of that game, which is yet to be told to connect.
  explicit GameChannel(GameChannel& original);

  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] std::uint16_t port() const { return listener_.port(); }
  [[nodiscard]] const std::string& home() const { return home_->path(); }
  ProcessOutput& output() { return process_ ? process_->output() : copys_output_; }
  /// Where a copy prints.
  [[nodiscard]] std::string output_path() const { return copys_pipe_.path(); }
  /// Takes in all that the game has printed so far.
  void read_output();

  /// The wall-clock time for all waits from now on.
  void set_timeout(Micros time);

  /// Waits for a connection whose first line `admits` accepts, and closes all others. False if
  /// the process ends first.
  bool accept(const std::function<bool(std::string_view)>& admits);
  [[nodiscard]] int refused() const { return refused_; }

  /// Once it has connected: whether the game is a child of the process that was started.
  [[nodiscard]] bool has_launcher() const { return !process_->holds_socket(); }

  /// The process at the other end of the connection. Throws `Error`.
  [[nodiscard]] int game_process() const;

  /// Valid until the next call. Empty once the game has ended or closed the connection.
  std::optional<std::string_view> receive(std::size_t limit = kMaxMessageBytes);
  void send(std::string_view line);

  ProcessEnd wait_for_end();

 private:
  bool admit_one(std::list<Stream>& connections,
                 const std::function<bool(std::string_view)>& admits);
  [[nodiscard]] Launch with_environment(Launch launch) const;
  void wait();
  /// Of a copy, all that is known is that its connection has closed.
  std::optional<ProcessEnd> end();

  std::string token_;
  std::optional<FreshHome> home_;
  EventLoop loop_;
  Listener listener_{loop_};
  std::optional<Process> process_;  ///< empty for a copy, as is `home_`
  ProcessOutput copys_output_;
  Descriptor copys_pipe_;
  bool has_connected_ = false;
  Stream socket_;
  std::chrono::steady_clock::time_point deadline_;
  int refused_ = 0;
};

}  // namespace retap::inline games
