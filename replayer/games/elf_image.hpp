#pragma once

#include <cstddef>
#include <string_view>

namespace retap {

/// One of an ELF file's structs. What lies past the end of `image` reads as zeros.
template <typename Struct>
Struct elf_struct_at(std::string_view image, std::size_t offset) {
  Struct found{};
  if (offset < image.size()) image.copy(reinterpret_cast<char*>(&found), sizeof found, offset);
  return found;
}

}  // namespace retap
