#pragma once

#include <array>
#include <string_view>

#include "model/record.hpp"

namespace retap {

/// In the order of their enumerations.
inline constexpr std::array<std::string_view, 16> kRecordKindNames{
    "value", "repeat",       "plug",   "unplug",  "battery", "gap",        "blur",     "focus",
    "frame", "frame_values", "output", "command", "sync",    "checkpoint", "bookmark", "state"};
inline constexpr std::array<std::string_view, 3> kChannelTypeNames{"button", "absolute",
                                                                   "relative"};

constexpr std::string_view name_of(RecordKind kind) {
  return kRecordKindNames[static_cast<std::size_t>(kind)];
}

constexpr std::string_view name_of(ChannelType type) {
  return kChannelTypeNames[static_cast<std::size_t>(type)];
}

}  // namespace retap
