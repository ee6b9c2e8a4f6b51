#include "retap/game.hpp"

namespace retap {

void Game::run(Session& session) {
  while (const std::optional<Frame> next = session.begin_frame()) {
    frame(session, *next);
    session.end_frame(next->time);
  }
}

}  // namespace retap
