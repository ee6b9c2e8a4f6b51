#pragma once

#include "model/record.hpp"

namespace retap {

/// A frame's hash or a checkpoint: bytes that mean something only within the play that made them.
constexpr bool holds_game_state(const Record& record) {
  return record.kind == RecordKind::frame_values || record.kind == RecordKind::checkpoint;
}

}  // namespace retap
