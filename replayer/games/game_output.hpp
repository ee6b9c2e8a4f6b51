#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "games/descriptor.hpp"

namespace retap {

/// What a game's process prints.
class GameOutput {
 public:
  explicit GameOutput(Descriptor pipe) : pipe_(std::move(pipe)) {}

  [[nodiscard]] int descriptor() const { return pipe_.get(); }

  /// Reads all that has been printed so far. Throws `RunFailure` once there is too much that
  /// `take_lines` has not had.
  void read();
  /// As `read`, but no more than a pipe holds. Whether there was any.
  bool read_some();

  /// The lines since the last call. `to_the_end` includes a last one that has no line end.
  void take_lines(bool to_the_end, const std::function<void(std::string_view)>& each);

  /// As if nothing had been printed.
  void forget() { *this = GameOutput(std::move(pipe_)); }

  /// The last megabyte or so.
  [[nodiscard]] const std::string& recent() const { return recent_; }

  /// The last few lines, indented and fit for a terminal, each after a line end.
  [[nodiscard]] std::string ending() const;

 private:
  Descriptor pipe_;
  std::string untaken_;
  std::string recent_;
};

}  // namespace retap
