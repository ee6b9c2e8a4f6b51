#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "retap/game.hpp"

// The messages of docs/protocol.md.
namespace retap {

inline constexpr int kProtocolVersion = 1;

/// A line from the game. Where it breaks the protocol, these throw a `RunFailure` that quotes it.
/// A key with no `otherwise` must be there.
class GameMessage {
 public:
  explicit GameMessage(std::string_view line);

  [[nodiscard]] const nlohmann::json& json() const { return json_; }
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
  [[nodiscard]] const nlohmann::json* find(const char* key) const;
  [[noreturn]] void reject_key(const char* key, std::string_view wanted) const;

  std::string excerpt_;
  nlohmann::json json_;
  std::string kind_;
};

/// Whether the line is a `hello` with this token. Never throws.
bool is_hello_with_token(std::string_view line, const std::string& token);

/// Whether the line is an `exit`. Never throws.
bool is_exit(std::string_view line);

nlohmann::json setup_message(const GameSetup& setup, const std::optional<std::string>& checkpoint);
nlohmann::json frame_message(const Frame& frame);
nlohmann::json result_message(const CommandResult& result);

/// Adds `samples`, `actions` and `values` to a `frame` or an `input`.
void add_input(nlohmann::json& message, const FrameInput& input);

}  // namespace retap
