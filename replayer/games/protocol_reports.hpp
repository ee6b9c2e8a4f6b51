#pragma once

#include <cstdint>
#include <unordered_map>

#include "base/json.hpp"
#include "games/protocol_message.hpp"

namespace retap {

/// Turns what a game says within its frames into calls on the run.
class ProtocolReports {
 public:
  /// Gives the answer, which is null for most kinds. Rejects a kind that it does not know.
  Json take(const GameMessage& message, Session& session);

 private:
  [[nodiscard]] EventId cause_of(const GameMessage& message) const;
  void remember(const GameMessage& message, EventId id);

  std::unordered_map<std::int64_t, EventId> ids_;  ///< by the game's own
};

}  // namespace retap
