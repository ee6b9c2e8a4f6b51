#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/input_file.hpp"

namespace retap {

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

/// The first offset from `offset` on that has a sound frame, whatever the state of its content.
std::optional<std::uint64_t> find_frame(InputFile& file, std::uint64_t offset);

}  // namespace retap
