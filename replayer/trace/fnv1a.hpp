#pragma once

#include <cstdint>
#include <string_view>

namespace retap {

inline constexpr std::uint64_t kFnv1aStart = 0xcbf29ce484222325;

/// 64-bit FNV-1a, which goes on from `hash`. Takes store it, so it must never change.
constexpr std::uint64_t fnv1a(std::string_view bytes, std::uint64_t hash = kFnv1aStart) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace retap
