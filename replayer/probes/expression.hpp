#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The small part of C++ that a probe may use. All throw `Error`, with no place.

namespace retap::inline probes {

/// `hero`, `game::hero`, `player.c:speed` or `Player::jump(int)`.
struct SourceName {
  std::string file{};  ///< a source file or a library, or the end of its path
  std::vector<std::string> parts{};
  bool is_global = false;    ///< it starts with `::`
  std::string parameters{};  ///< with their brackets, and without blanks
  std::string text{};        ///< as it was written
};

/// A variable, a number, or something of the first operand.
struct Expression {
  enum class Kind : std::uint8_t { variable, number, member, element, size, target };

  Kind kind = Kind::variable;
  SourceName name{};  ///< of a variable or a member
  std::int64_t number = 0;
  std::vector<Expression> operands{};  ///< an element's second is its index
  std::string text{};
};

Expression parse_expression(std::string_view text);
SourceName parse_function_name(std::string_view text);

/// `Pool` of `Pool<int>`.
std::string_view without_template(std::string_view name);
std::string without_blanks(std::string_view text);

}  // namespace retap::inline probes
