#include "probes/displace.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>

namespace retap::test {
namespace {

using namespace std::string_literals;

#ifdef __x86_64__
/// Calls `code` as a function of one number. It gets its own address as a second, and starts with
/// the flags of "argument == 0".
std::uint64_t call_code(const std::string& code, std::uint64_t argument, bool is_displaced) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kElsewhere = 2048;
  auto* page = static_cast<char*>(
      mmap(nullptr, kPage, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  code.copy(page, code.size());
  // Where a call or a jump through memory leads.
  const char* last_bytes = page + code.size() - 8;
  std::memcpy(page + 0x40, &last_bytes, sizeof last_bytes);
  if (is_displaced) {
    const DisplacedCode moved = displace(code, reinterpret_cast<std::uintptr_t>(page));
    std::memcpy(page + kElsewhere, moved.data(), moved.size());
  }
  // test rdi, rdi; jmp
  const std::int32_t distance =
      (is_displaced ? static_cast<std::int32_t>(kElsewhere) : 0) - 1024 - 8;
  ("\x48\x85\xff\xe9"s + std::string(reinterpret_cast<const char*>(&distance), sizeof distance))
      .copy(page + 1024, 8);
  const std::uint64_t result =
      reinterpret_cast<std::uint64_t (*)(std::uint64_t, char*)>(page + 1024)(argument, page);
  munmap(page, kPage);
  return result;
}

TEST(Displace, AnInstructionDoesElsewhereWhatItDidInPlace) {
  const std::string data = "\x2a\0\0\0\0\0\0\0"s;
  const std::string returns_from =
      "\x48\x8b\x04\x24\x48\x29\xf0\xc3"s;  // its return address, less rsi
  for (const auto& [what, code] : std::initializer_list<std::pair<const char*, std::string>>{
           {"mov rax, rdi", "\x48\x89\xf8\xc3"s},
           {"mov rax, [rip]", "\x48\x8b\x05\x01\0\0\0\xc3"s + data},
           {"add rdi, [rip]", "\x48\x03\x3d\x04\0\0\0\x48\x89\xf8\xc3"s + data},
           {"lea rax, [rip]", "\x48\x8d\x05\x09\0\0\0\x48\x29\xf0\xc3"s},
           {"xor rsi, [rip]", "\x48\x33\x35\x04\0\0\0\x48\x89\xf8\xc3"s + data},
           {"add [rip], 3", "\x83\x05\x07\0\0\0\x03\x8b\x05\x01\0\0\0\xc3"s + data},
           {"cmp [rip], rdi", "\x48\x39\x3d\x07\0\0\0\x0f\x94\xc0\x0f\xb6\xc0\xc3"s + data},
           {"movsd xmm0, [rip]", "\xf2\x0f\x10\x05\x06\0\0\0\x66\x48\x0f\x7e\xc0\xc3"s + data},
           {"push [rip]", "\xff\x35\x02\0\0\0\x58\xc3"s + data},
           {"jmp", "\xeb\x01\xcc\x48\x89\xf8\xc3"s},
           {"jz short", "\x74\x04\x48\x89\xf8\xc3\xb8\x07\0\0\0\xc3"s},
           {"jz near", "\x0f\x84\x04\0\0\0\x48\x89\xf8\xc3\xb8\x07\0\0\0\xc3"s},
           {"jmp [rip]", "\xff\x25\x3a\0\0\0\x90\x90\x90\x90\x48\x89\xf8\xc3"s},
           {"call [rip]", "\xff\x15\x3a\0\0\0\xc3"s + returns_from},
           {"call [rsi]", "\xff\x56\x40\xc3"s + returns_from},
           {"call", "\xe8\x01\0\0\0\xc3"s + returns_from}}) {
    for (const std::uint64_t argument : {0, 42})
      EXPECT_EQ(call_code(code, argument, true), call_code(code, argument, false)) << what;
  }
}
#endif

}  // namespace
}  // namespace retap::test
