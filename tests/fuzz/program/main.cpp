// libFuzzer's entry points. RETAP_FUZZ names the target; scripts/fuzz runs them all.
#include <zstd.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "base/input_file.hpp"
#include "fuzz/targets/memory_file.hpp"
#include "fuzz/targets/targets.hpp"
#include "take/block.hpp"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace retap::fuzz {
namespace {

const Target& chosen_target() {
  static const Target& target = *[] {
    const char* name = std::getenv("RETAP_FUZZ");
    const auto* found = std::ranges::find(kTargets, name != nullptr ? name : "", &Target::name);
    if (found == kTargets.end()) throw std::invalid_argument("RETAP_FUZZ must name a target");
    return found;
  }();
  return target;
}

std::string mutate_message(const std::string& packed) {
  constexpr std::size_t kLongest = 1 << 13;
  constexpr std::size_t kWordBytes = 8;
  std::string message(kLongest, '\0');
  const std::size_t size = ZSTD_decompress(message.data(), kLongest, packed.data(), packed.size());
  if (ZSTD_isError(size) != 0 || size < kWordBytes) return packed;
  LLVMFuzzerMutate(message.data(), size, size);  // its length is stated inside it
  std::string repacked(ZSTD_compressBound(size), '\0');
  repacked.resize(ZSTD_compress(repacked.data(), repacked.size(), message.data(), size, 1));
  return repacked;
}

/// Checksums and zstd would turn away nearly every change, so this makes one beneath them.
std::string mutate_a_block(std::string_view take, std::minstd_rand& random) {
  const MemoryFile copy(take);
  InputFile file(copy.path());
  std::vector<FramedBlock> blocks;
  for (auto at = find_frame(file, 0); at; at = find_frame(file, *at + 1)) {
    blocks.push_back(read_framed_block(file, *at));
  }
  if (blocks.empty()) return {};
  std::string& packed = blocks[random() % blocks.size()].packed;
  packed = mutate_message(packed);
  std::string bytes = take_preamble();
  for (const FramedBlock& block : blocks) {
    bytes += frame_block(block.kind, block.number, block.packed);
  }
  return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen_target().read({data, size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (chosen_target().read == read_take && random() % 8 != 0) {
    const std::string take = mutate_a_block({data, size}, random);
    if (!take.empty() && take.size() <= most) return take.copy(data, most);
  }
  return LLVMFuzzerMutate(data, size, most);
}

}  // namespace retap::fuzz
