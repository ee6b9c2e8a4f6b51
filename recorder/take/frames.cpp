#include "take/frames.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "base/file_kind.hpp"
#include "retap/error.hpp"

namespace retap {
namespace {

constexpr std::string_view kMarker = "\xc1RT";
constexpr std::size_t kFrameBytes = 20;

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void append_u32(std::string& bytes, std::uint32_t number) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
}

std::uint32_t u32_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t number = 0;
  for (int byte = 3; byte >= 0; --byte) {
    number = number << 8 | static_cast<unsigned char>(bytes[offset + byte]);
  }
  return number;
}

/// Whether `bytes` are `size` long, start so, and end in the checksum of the rest.
bool is_sealed(std::string_view bytes, std::size_t size, std::string_view start) {
  return bytes.size() == size && bytes.starts_with(start) &&
         u32_at(bytes, size - 4) == checksum(bytes.substr(0, size - 4));
}

}  // namespace

std::string take_preamble() {
  std::string bytes(kTakeMagic);
  append_u32(bytes, kTakeVersion);
  append_u32(bytes, checksum(bytes));
  return bytes;
}

bool check_preamble(InputFile& file) {
  const std::string bytes = file.read(0, kPreambleBytes);
  if (!is_sealed(bytes, kPreambleBytes, kTakeMagic)) return false;
  const std::uint32_t version = u32_at(bytes, kTakeMagic.size());
  if (version > kTakeVersion) {
    throw Error({file.path()},
                fmt::format("this take has format version {}, and this retap reads up to version "
                            "{}; use a newer retap",
                            version, kTakeVersion));
  }
  return version > 0;
}

std::string frame_block(BlockKind kind, std::uint32_t number, std::string_view packed) {
  std::string bytes(kMarker);
  bytes += static_cast<char>(kind);
  append_u32(bytes, number);
  append_u32(bytes, static_cast<std::uint32_t>(packed.size()));
  append_u32(bytes, checksum(packed));
  append_u32(bytes, checksum(bytes));
  return bytes.append(packed);
}

FramedBlock read_framed_block(InputFile& file, std::uint64_t offset) {
  using enum FramedBlock::Fault;
  const std::string frame = file.read(offset, kFrameBytes);
  if (frame.size() < kFrameBytes) return {cut};
  if (!is_sealed(frame, kFrameBytes, kMarker)) return {corrupt};
  const std::size_t length = u32_at(frame, 8);
  FramedBlock block{.kind = static_cast<BlockKind>(frame[3]),
                    .number = u32_at(frame, 4),
                    .next_offset = offset + kFrameBytes + length};
  if (length > 2 * kMaxBlockBytes) return {too_long};
  if (block.next_offset > file.size()) return {cut};
  block.packed = file.read(offset + kFrameBytes, length);
  if (checksum(block.packed) != u32_at(frame, 12)) block.fault = corrupt;
  return block;
}

std::optional<std::uint64_t> find_frame(InputFile& file, std::uint64_t offset) {
  constexpr std::size_t kStride = 4096;
  for (; offset < file.size(); offset += kStride) {
    const std::string window = file.read(offset, kStride + kFrameBytes);
    for (auto at = window.find(kMarker); at < kStride; at = window.find(kMarker, at + 1)) {
      if (is_sealed(std::string_view(window).substr(at, kFrameBytes), kFrameBytes, kMarker)) {
        return offset + at;
      }
    }
  }
  return std::nullopt;
}

}  // namespace retap
