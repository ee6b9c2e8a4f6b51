#pragma once

#include "model/record.hpp"

namespace retap {

inline constexpr std::size_t kMaxChannels = 65'536;

constexpr bool names_channel(RecordKind kind) {
  return kind == RecordKind::value || kind == RecordKind::repeat || kind == RecordKind::state;
}

constexpr bool names_device(RecordKind kind) {
  return kind >= RecordKind::plug && kind <= RecordKind::gap;
}

/// Each throws `Error`, with no place, for what no take may hold.
void validate(const TakeHeader& header);
void validate(const TakeHeader& header, const Channel& channel);
void validate(const TakeHeader& header, const Record& record);

}  // namespace retap
