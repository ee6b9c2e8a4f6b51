#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/input_file.hpp"
#include "model/raw_state.hpp"
#include "take/columns.hpp"

struct ZSTD_CCtx_s;  // NOLINT(readability-identifier-naming): zstd's own
struct ZSTD_DCtx_s;  // NOLINT(readability-identifier-naming): zstd's own

// A take is a preamble and then numbered blocks. docs/take-format.md has every byte.
//
//   preamble │ header │ chunk │ chunk │ … │ end
//
// A block is a Cap'n Proto message under zstd ("packed"), behind a marker, a length and checksums
// ("framed"). Each chunk says what holds at its start, and some repeat the header, so the chunks
// that survive damage can be found and read without the others.

namespace retap::inline take {

inline constexpr std::uint32_t kTakeVersion = 1;
inline constexpr std::size_t kPreambleBytes = 16;
inline constexpr std::size_t kMaxBlockBytes = std::size_t{16} << 20;  ///< once unpacked

enum class BlockKind : char { header = 'H', chunk = 'C', end = 'E' };

/// The magic, the version and their checksum.
std::string take_preamble();

/// False if the preamble is cut or damaged. Throws `Error` for a version that we cannot read.
bool check_preamble(InputFile& file);

/// A packed block with its marker, number, length and checksums.
std::string frame_block(BlockKind kind, std::uint32_t number, std::string_view packed);

/// What lies at an offset of a take.
struct FramedBlock {
  enum class Fault : std::uint8_t { none, cut, corrupt, too_long };

  Fault fault = Fault::none;
  BlockKind kind = BlockKind::chunk;
  std::uint32_t number = 0;
  std::string packed{};
  std::uint64_t next_offset = 0;
};

FramedBlock read_framed_block(InputFile& file, std::uint64_t offset);

/// The first offset from `offset` on that has a valid frame, whatever the state of its content.
std::optional<std::uint64_t> find_frame(InputFile& file, std::uint64_t offset);

/// The content of a take's header block, of a chunk, or of its end record.
struct Block {
  std::optional<TakeHeader> header{};
  Micros start{};
  Micros end{};
  RawState held{};  ///< at `start`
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

}  // namespace retap::inline take
