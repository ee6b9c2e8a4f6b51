#include "html/packing.hpp"

#include <zlib.h>

#include <new>

#include "base/json.hpp"

namespace retap {
namespace {

std::string base64(const std::vector<Bytef>& bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned bits = 0;
  int count = 0;
  for (const Bytef byte : bytes) {
    bits = bits << 8 | byte;
    for (count += 8; count >= 6; count -= 6) text += kDigits[bits >> (count - 6) & 63];
  }
  if (count > 0) text += kDigits[bits << (6 - count) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

}  // namespace

std::string pack(const Json& json) {
  const std::string text = json.line();
  uLongf size = compressBound(text.size());
  std::vector<Bytef> bytes(size);
  if (compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  bytes.resize(size);
  return base64(bytes);
}

std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  const auto is_inside_letter = [](char byte) { return (byte & 0xc0) == 0x80; };
  while (longest > 0 && is_inside_letter(text[longest])) --longest;
  return std::string(text.substr(0, longest)) + "…";
}

}  // namespace retap
