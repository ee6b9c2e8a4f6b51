#include "probes/displace.hpp"

#include <Zydis/Zydis.h>
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "retap/error.hpp"

namespace retap::inline probes {
namespace {

/// Rewrites one instruction. The code that it adds changes no flag and no register.
class Displacer {
 public:
  Displacer(std::string_view code, std::uint64_t address) : address_(address) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    require(ZydisDecoderDecodeFull(&decoder, code.data(), code.size(), &instruction_,
                                   operands_.data()));
    original_ = code.substr(0, instruction_.length);
  }

  DisplacedCode displace() {
    const ZydisDecodedOperand* relative = relative_operand();
    const bool is_call = instruction_.mnemonic == ZYDIS_MNEMONIC_CALL;
    if (is_call) push_constant(next());  // so that the stack looks as it would
    if (relative != nullptr && relative->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      branch_to(target_of(*relative));
    } else if (relative != nullptr) {
      use_memory_at(target_of(*relative));
    } else if (is_call) {
      jump_through_operand();
    } else {
      bytes_.insert(bytes_.end(), original_.begin(), original_.end());
      jump_to(next());
    }
    DisplacedCode code{};
    if (bytes_.size() > code.size()) require(ZYAN_STATUS_FAILED);
    std::ranges::copy(bytes_, code.begin());
    return code;
  }

 private:
  void require(ZyanStatus status) const {
    if (ZYAN_FAILED(status))
      throw Error(
          fmt::format("retap cannot set a breakpoint on its instruction at {:#x}", address_));
  }

  [[nodiscard]] std::uint64_t next() const { return address_ + instruction_.length; }

  [[nodiscard]] std::span<const ZydisDecodedOperand> operands() const {
    return std::span(operands_).first(instruction_.operand_count);
  }

  [[nodiscard]] const ZydisDecodedOperand* relative_operand() const {
    for (const ZydisDecodedOperand& operand : operands()) {
      if ((operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.base == ZYDIS_REGISTER_RIP) ||
          (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand.imm.is_relative != 0)) {
        return &operand;
      }
    }
    return nullptr;
  }

  [[nodiscard]] std::uint64_t target_of(const ZydisDecodedOperand& operand) const {
    ZyanU64 target = 0;
    require(ZydisCalcAbsoluteAddress(&instruction_, &operand, address_, &target));
    return target;
  }

  void put(std::initializer_list<std::uint8_t> opcode, std::uint64_t number = 0, int size = 0) {
    bytes_.insert(bytes_.end(), opcode);
    for (int byte = 0; byte < size; ++byte)
      bytes_.push_back(static_cast<std::uint8_t>(number >> (8 * byte)));
  }

  void jump_to(std::uint64_t target) { put({0xff, 0x25, 0, 0, 0, 0}, target, 8); }  // jmp [rip]

  void push_constant(std::uint64_t number) {
    put({0x68}, number, 4);                          // push low
    put({0xc7, 0x44, 0x24, 0x04}, number >> 32, 4);  // mov [rsp+4], high
  }

  void branch_to(std::uint64_t target) {
    if (instruction_.meta.category == ZYDIS_CATEGORY_COND_BR) {
      // The same instruction, aimed past the jump that follows it.
      constexpr std::uint64_t kJumpBytes = 14;
      bytes_.assign(original_.begin(), original_.begin() + instruction_.raw.imm[0].offset);
      put({}, kJumpBytes, instruction_.raw.imm[0].size / 8);
      jump_to(next());
    }
    jump_to(target);
  }

  [[nodiscard]] ZydisEncoderRequest request() const {
    ZydisEncoderRequest copy;
    require(ZydisEncoderDecodedInstructionToEncoderRequest(
        &instruction_, operands_.data(), instruction_.operand_count_visible, &copy));
    return copy;
  }

  void encode(const ZydisEncoderRequest& changed) {
    std::array<std::uint8_t, ZYDIS_MAX_INSTRUCTION_LENGTH> encoded{};
    ZyanUSize size = encoded.size();
    require(ZydisEncoderEncodeInstruction(&changed, encoded.data(), &size));
    bytes_.insert(bytes_.end(), encoded.begin(), encoded.begin() + size);
  }

  void jump_through_operand() {
    ZydisEncoderRequest jump = request();
    jump.mnemonic = ZYDIS_MNEMONIC_JMP;
    if (jump.operands[0].mem.base == ZYDIS_REGISTER_RSP) jump.operands[0].mem.displacement += 8;
    encode(jump);
  }

  [[nodiscard]] bool uses(ZydisRegister wanted) const {
    return std::ranges::any_of(operands(), [&](const ZydisDecodedOperand& operand) {
      return operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
             ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand.reg.value) ==
                 wanted;
    });
  }

  void use_memory_at(std::uint64_t address) {
    const ZydisMnemonic kind = instruction_.mnemonic;
    if (kind == ZYDIS_MNEMONIC_CALL || kind == ZYDIS_MNEMONIC_JMP || kind == ZYDIS_MNEMONIC_PUSH) {
      put({0x50, 0x48, 0xa1}, address, 8);  // push rax; mov rax, [address]
      put({0x48, 0x87, 0x04, 0x24});        // xchg rax, [rsp]
      if (kind == ZYDIS_MNEMONIC_PUSH) return jump_to(next());
      return put({0xc3});  // ret
    }
    // A register that the instruction leaves alone holds the address. It is saved under the 128
    // bytes that a function may use below its stack.
    constexpr std::array kSpare{ZYDIS_REGISTER_RSI, ZYDIS_REGISTER_RDI, ZYDIS_REGISTER_RBX,
                                ZYDIS_REGISTER_RBP};
    const ZydisRegister spare =
        *std::ranges::find_if_not(kSpare, [&](auto one) { return uses(one); });
    if (uses(ZYDIS_REGISTER_RSP)) require(ZYAN_STATUS_FAILED);
    const auto with_spare = [&](int opcode) {
      return static_cast<std::uint8_t>(opcode + ZydisRegisterGetId(spare));
    };
    put({0x48, 0x8d, 0x64, 0x24, 0x80, with_spare(0x50)});  // lea rsp, [rsp-128]; push spare
    put({0x48, with_spare(0xb8)}, address, 8);              // mov spare, address
    ZydisEncoderRequest changed = request();
    for (ZydisEncoderOperand& operand : changed.operands) {
      if (operand.mem.base != ZYDIS_REGISTER_RIP) continue;
      operand.mem.base = spare;
      operand.mem.displacement = 0;
    }
    encode(changed);
    put({with_spare(0x58), 0x48, 0x8d, 0xa4, 0x24}, 128, 4);  // pop spare; lea rsp, [rsp+128]
    jump_to(next());
  }

  std::uint64_t address_;
  std::string_view original_;
  ZydisDecodedInstruction instruction_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_{};
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

DisplacedCode displace(std::string_view code, std::uint64_t address) {
#ifndef __x86_64__
  throw Error("probes of calls and arguments work only on x86-64");
#endif
  return Displacer(code, address).displace();
}

}  // namespace retap::inline probes
