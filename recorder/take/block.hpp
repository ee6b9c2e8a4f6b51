#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/held_state.hpp"
#include "take/columns.hpp"

struct ZSTD_CCtx_s;  // NOLINT(readability-identifier-naming): zstd's own
struct ZSTD_DCtx_s;  // NOLINT(readability-identifier-naming): zstd's own

namespace retap {

/// The content of a take's header block, of a chunk, or of its end record.
struct Block {
  std::optional<TakeHeader> header{};
  Micros start{};
  Micros end{};
  Held held{};  ///< at `start`
  Columns columns{};
};

/// To and from Cap'n Proto under zstd. Both throw `Error`, with no place.
class BlockPacker {
 public:
  BlockPacker();
  std::string pack(const Block& block);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> zstd_;
};

class BlockUnpacker {
 public:
  BlockUnpacker();
  /// Checks the header and the times.
  Block unpack(std::string_view packed);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
};

}  // namespace retap
