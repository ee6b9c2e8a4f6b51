#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace retap {

/// Android's getevent prints each of these in hexadecimal, or with `-l` by name if it has one.
std::optional<std::uint16_t> getevent_type(std::string_view word);
std::optional<std::uint16_t> getevent_code(std::uint16_t type, std::string_view word);
std::optional<std::int32_t> getevent_value(std::string_view word);

}  // namespace retap
