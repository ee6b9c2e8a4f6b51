#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/json.hpp"
#include "retap/game.hpp"

// The messages of docs/protocol.md.

namespace retap::inline games {

inline constexpr int kProtocolVersion = 1;

/// A line from the game. Where it breaks the protocol, these throw a `RunFailure` that quotes it.
/// A key with no `otherwise` must be there.
class GameMessage {
 public:
  explicit GameMessage(std::string_view line);

  [[nodiscard]] const Json& json() const { return json_; }
  [[nodiscard]] const std::string& kind() const { return kind_; }

  [[nodiscard]] bool has(const char* key) const { return find(key) != nullptr; }
  [[nodiscard]] std::string text(const char* key, const char* otherwise = nullptr) const;
  [[nodiscard]] std::int64_t integer(const char* key,
                                     std::optional<std::int64_t> otherwise = {}) const;
  [[nodiscard]] bool flag(const char* key, bool otherwise = false) const;
  /// From hexadecimal.
  [[nodiscard]] std::string bytes(const char* key) const;

  /// Of a `hello`.
  [[nodiscard]] GameInfo game_info() const;
  /// Of a `capture`.
  [[nodiscard]] Sample sample() const;

  [[noreturn]] void reject(std::string_view why) const;

 private:
  /// Null if the key is missing or null.
  [[nodiscard]] const Json* find(const char* key) const;
  [[noreturn]] void reject_key(const char* key, std::string_view wanted) const;

  std::string excerpt_;
  Json json_;
  std::string kind_;
};

/// Whether the line is a `hello` with this token. Never throws.
bool is_hello_with_token(std::string_view line, const std::string& token);

/// Whether the line is an `exit`. Never throws.
bool is_exit(std::string_view line);

Json setup_message(const GameSetup& setup, const std::optional<std::string>& checkpoint);
Json frame_message(const Frame& frame);
Json result_message(const CommandResult& result);

/// Adds `samples`, `actions` and `values` to a `frame` or an `input`.
void add_input(Json& message, const FrameInput& input);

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

}  // namespace retap::inline games
