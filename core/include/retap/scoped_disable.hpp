#pragma once

#include <functional>
#include <string>

#include "retap/command.hpp"

namespace retap {

class EventSink;
class Input;
class Session;

/// Keeps a control, an action or `all` disabled for as long as it lives, so that it cannot be left
/// on. It must not outlive what it was given. Making one throws `Error` if the command is refused.
class [[nodiscard]] ScopedDisable {
 public:
  ScopedDisable(Session& session, std::string name, int player = 1);
  /// Both commands apply at `input.now()`.
  ScopedDisable(Input& input, EventSink& sink, std::string name, int player = 1);

  ScopedDisable(ScopedDisable&& other) noexcept;
  ScopedDisable& operator=(ScopedDisable&& other) noexcept;
  ~ScopedDisable();

 private:
  using Sender = std::function<CommandResult(const Command&)>;

  ScopedDisable(Sender send, Command command);
  void enable() noexcept;

  Sender send_;  ///< empty once moved from
  Command command_;
};

}  // namespace retap
