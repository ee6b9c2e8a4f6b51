#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

// A probe, compiled to steps for a small stack machine. retap runs them at the end of a frame, and
// the trap handler at a call, so this file allocates nothing.

namespace retap::inline traps {

enum class Op : std::uint8_t {
  constant,
  address,  ///< in one of the game's files; it becomes a constant once that is loaded
  general_register,
  vector_register,  ///< the operand counts halves
  load,             ///< so many bytes
  duplicate,
  drop,
  swap,
  over,
  require_pointer,  ///< gives up at a null one
  require_below,    ///< takes a limit, and gives up unless the number under it is less
  add,
  subtract,
  multiply,
  divide,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  shift_right_signed
};

struct Step {
  Op op = Op::constant;
  std::uint64_t operand = 0;
  std::uint32_t file = 0;  ///< of an address
};

/// What the last step leaves on the stack.
enum class Yield : std::uint8_t { number, address_of_bytes, address_of_text };

inline constexpr std::size_t kMostBytesRead = 1024;

struct ReadBytes {
  bool is_valid = false;
  std::uint32_t size = 0;
  std::array<char, kMostBytesRead> bytes;
};

/// By their numbers in DWARF.
struct Registers {
  std::array<std::uint64_t, 17> general{};
  std::array<std::uint64_t, 32> vector{};
};

inline std::uint64_t combine(Op op, std::uint64_t left, std::uint64_t right) {
  constexpr std::uint64_t kBits = 64;
  switch (op) {
    case Op::add:
      return left + right;
    case Op::subtract:
      return left - right;
    case Op::multiply:
      return left * right;
    case Op::divide:
      return right == 0 ? 0 : left / right;
    case Op::bit_and:
      return left & right;
    case Op::bit_or:
      return left | right;
    case Op::bit_xor:
      return left ^ right;
    case Op::shift_left:
      return right < kBits ? left << right : 0;
    case Op::shift_right:
      return right < kBits ? left >> right : 0;
    default:
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(left) >>
                                        std::min(right, kBits - 1));
  }
}

/// `Read` is `bool(address, span<char>)`, and false where nothing is mapped.
template <typename Read>
class StepMachine {
 public:
  StepMachine(const Registers& registers, Read read) : registers_(registers), read_(read) {}

  /// `size` is that of the bytes, or the most that the text can have.
  void run(std::span<const Step> steps, Yield yield, std::uint32_t size, ReadBytes& result) {
    depth_ = kSlack;
    result.size = yield == Yield::number ? sizeof(std::uint64_t) : size;
    result.is_valid = std::ranges::all_of(steps, [&](const Step& step) {
      return take(step) && depth_ >= kSlack && depth_ < stack_.size();
    });
    if (!result.is_valid) return;
    if (yield == Yield::number) {
      std::memcpy(result.bytes.data(), &top(), result.size);
    } else if (yield == Yield::address_of_bytes) {
      result.is_valid = read_(top(), std::span(result.bytes).first(size));
    } else {
      read_text(result);
    }
  }

 private:
  /// Room under the stack, so that a wrong step is caught after it has run.
  static constexpr std::size_t kSlack = 2;

  std::uint64_t& top() { return stack_[depth_ - 1]; }
  std::uint64_t pop() { return stack_[--depth_]; }

  bool push(std::uint64_t number) {
    stack_[depth_++] = number;
    return true;
  }

  bool take(const Step& step) {
    switch (step.op) {
      case Op::constant:
      case Op::address:
        return push(step.operand);
      case Op::general_register:
        return push(registers_.general[step.operand]);
      case Op::vector_register:
        return push(registers_.vector[step.operand]);
      case Op::load: {
        const std::uint64_t address = std::exchange(top(), 0);
        return read_(address, std::span(reinterpret_cast<char*>(&top()), step.operand));
      }
      case Op::duplicate:
        return push(top());
      case Op::drop:
        pop();
        return true;
      case Op::swap:
        std::swap(top(), stack_[depth_ - 2]);
        return true;
      case Op::over:
        return push(stack_[depth_ - 2]);
      case Op::require_pointer:
        return top() != 0;
      case Op::require_below: {
        const std::uint64_t limit = pop();
        return top() < limit;
      }
      default: {
        const std::uint64_t right = pop();
        top() = combine(step.op, top(), right);
        return true;
      }
    }
  }

  /// In pieces that cross no page, since the text may end just before one that is not mapped.
  void read_text(ReadBytes& result) {
    constexpr std::uint64_t kPiece = 128;
    for (std::uint32_t size = 0; size < result.size;) {
      const std::uint64_t at = top() + size;
      const auto piece =
          std::span(result.bytes)
              .subspan(size, std::min<std::uint64_t>(kPiece - at % kPiece, result.size - size));
      result.is_valid = read_(at, piece);
      if (!result.is_valid) return;
      const auto end = std::ranges::find(piece, '\0');
      size += static_cast<std::uint32_t>(end - piece.begin());
      if (end != piece.end()) result.size = size;
    }
  }

  const Registers& registers_;
  Read read_;
  std::array<std::uint64_t, 24> stack_{};
  std::size_t depth_ = kSlack;
};

}  // namespace retap::inline traps
