#pragma once

#include "base/json.hpp"
#include "games/keymap.hpp"
#include "games/protocol.hpp"
#include "run/run.hpp"

namespace retap::inline games {

/// What the preloaded library needs beside the samples, and cannot know itself: what each key
/// types, and what each device is. These messages are private.
class SdlInput {
 public:
  /// Throws `Error` for a bad `keyboard.*` setting.
  explicit SdlInput(const Settings& settings) : keymap_(settings) {}

  void add_to_setup(Json& setup) const;
  /// Null for a message of another kind.
  Json answer(const GameMessage& message, const RunSession& session);

 private:
  Keymap keymap_;
};

}  // namespace retap::inline games
