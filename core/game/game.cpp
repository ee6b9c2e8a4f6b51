// The helpers that a game uses in its frame loop.

#include "retap/game.hpp"

#include <exception>
#include <utility>

#include "retap/error.hpp"
#include "retap/input.hpp"
#include "retap/scoped_disable.hpp"
#include "retap/session.hpp"

namespace retap {

void Game::run(Session& session) {
  while (const std::optional<Frame> next = session.begin_frame()) {
    frame(session, *next);
    session.end_frame(next->time);
  }
}

EventId FrameInput::started(std::string_view action, int player) const {
  for (const ActionEvent& event : actions) {
    if (event.kind == EventKind::start && event.player == player && event.action == action) {
      return event.id;
    }
  }
  return EventId::none;
}

bool FrameInput::down(std::string_view action, int player) const {
  return value(action, player) != 0;
}

double FrameInput::value(std::string_view name, int player) const {
  for (const ActionValue& entry : values) {
    if (entry.player == player && entry.name == name) return entry.value;
  }
  return 0;
}

ScopedDisable::ScopedDisable(Sender send, Command command)
    : send_(std::move(send)), command_(std::move(command)) {
  const CommandResult result = send_(command_);
  if (!result.obeyed()) throw Error(result.refusal);
  command_.kind = CommandKind::enable;
}

ScopedDisable::ScopedDisable(Session& session, std::string name, int player)
    : ScopedDisable([&session](const Command& command) { return session.command(command); },
                    {CommandKind::disable, std::move(name), player}) {}

ScopedDisable::ScopedDisable(Input& input, EventSink& sink, std::string name, int player)
    : ScopedDisable(
          [&input, &sink](const Command& command) {
            return input.command(input.now(), command, sink);
          },
          {CommandKind::disable, std::move(name), player}) {}

ScopedDisable::ScopedDisable(ScopedDisable&& other) noexcept
    : send_(std::exchange(other.send_, nullptr)), command_(std::move(other.command_)) {}

ScopedDisable& ScopedDisable::operator=(ScopedDisable&& other) noexcept {
  if (this == &other) return *this;
  enable();
  send_ = std::exchange(other.send_, nullptr);
  command_ = std::move(other.command_);
  return *this;
}

ScopedDisable::~ScopedDisable() { enable(); }

void ScopedDisable::enable() noexcept {
  try {
    if (send_) send_(command_);
  } catch (const std::exception&) {
    // Only a session whose run has failed throws, and nothing is left to enable then.
  }
}

}  // namespace retap
