#pragma once

#include <functional>
#include <map>
#include <memory>

#include "base/process/memory.hpp"
#include "integrations/traps/trap_table.hpp"

namespace retap::inline probes {

/// retap's side of trap_table.hpp. It throws `Error`, with no place.
class Breakpoints {
 public:
  explicit Breakpoints(bool is_in_process);
  Breakpoints(const Breakpoints&) = delete;
  Breakpoints& operator=(const Breakpoints&) = delete;
  ~Breakpoints();

  /// For `kProbesVariable`.
  [[nodiscard]] int segment() const { return segment_->number(); }

  /// Only this process's calls count.
  void follow(int process);
  /// Before a game in another process is told to copy itself.
  void prepare_copy();

  /// `code` is what the game's file has at that address.
  void add(const ProcessMemory& game, std::uint64_t address, std::string_view code, Trap trap);
  /// For one whose library has been unloaded.
  void forget(std::size_t probe);

  /// Gives the probe of each call since the last time, in order.
  void take_calls(const std::function<void(std::size_t)>& each);
  /// Null if the function has not been called since the last time.
  const ReadBytes* take_latest(std::size_t probe);

 private:
  std::unique_ptr<MemorySegment> segment_;
  TrapTable* table_;
  std::map<std::uint64_t, char> overwritten_;  ///< in this process
  std::uint64_t calls_taken_ = 0;
  std::map<std::size_t, std::uint32_t> versions_taken_;
  ReadBytes latest_;
};

inline constexpr std::string_view kBreakpoint = "\xcc";

}  // namespace retap::inline probes
