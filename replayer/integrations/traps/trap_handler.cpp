// The game's side of trap_table.hpp. It needs only the C library.
//
// A game may handle or block SIGTRAP itself, as crash reporters and thread pools do. Once the
// handler is installed, the functions at the end keep that from reaching the kernel.

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include <bitset>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "trap_table.hpp"

// Looked up once, since a game may call these in a signal handler.
#define RETAP_REAL(name)                                      \
  ([] {                                                       \
    static std::atomic<void*> found = nullptr;                \
    if (found == nullptr) found = dlsym(RTLD_NEXT, #name);    \
    return reinterpret_cast<decltype(&(name))>(found.load()); \
  }())

namespace retap::inline traps {
namespace {

std::array<std::atomic<TrapTable*>, 8> served_tables{};
std::atomic<bool> handles_traps = false;
struct sigaction games_trap_action {};
long probing_process = 0;

/// The probes whose loop this thread has just gone round. A function that is inlined at the start
/// of that loop is still called.
__attribute__((tls_model("initial-exec"))) thread_local std::bitset<kMaxProbes> looping;

bool read_own_memory(std::uint64_t address, std::span<char> bytes) {
  const iovec here{bytes.data(), bytes.size()};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel follows it
  const iovec there{reinterpret_cast<void*>(address), bytes.size()};
  return syscall(SYS_process_vm_readv, syscall(SYS_getpid), &here, 1, &there, 1, 0) ==
         std::ssize(bytes);
}

#ifdef __x86_64__
auto& next_instruction(mcontext_t& thread) { return thread.gregs[REG_RIP]; }

Registers registers_of(const mcontext_t& thread) {
  constexpr std::array kInDwarfOrder{REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                     REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15};
  Registers registers;
  std::ranges::transform(kInDwarfOrder, registers.general.begin(),
                         [&](int place) { return thread.gregs[place]; });
  registers.general.back() = thread.gregs[REG_RIP] - 1;
  std::memcpy(registers.vector.data(), thread.fpregs->_xmm, sizeof registers.vector);
  return registers;
}

bool flags_meet(JumpCondition condition, const mcontext_t& thread) {
  const auto flag = [&](int bit) { return (thread.gregs[REG_EFL] >> bit & 1) != 0; };
  const bool carry = flag(0);
  const bool zero = flag(6);
  const bool less = flag(7) != flag(11);
  const std::array holds{flag(11), carry, zero,         carry || zero, flag(7),
                         flag(2),  less,  less || zero, true};
  const auto code = static_cast<unsigned>(condition);
  return holds[code / 2] != (code % 2 != 0);
}
#else  // retap sets no trap there
bool flags_meet(JumpCondition /*condition*/, const mcontext_t& /*thread*/) { return false; }
auto& next_instruction(mcontext_t& thread) { return thread.pc; }
Registers registers_of(const mcontext_t& /*thread*/) { return {}; }
#endif

void note_call(TrapTable& table, const Trap& trap, const mcontext_t& thread) {
  if (table.process != 0 && table.process != syscall(SYS_getpid)) return;  // a child of the game's
  if (!flags_meet(trap.condition, thread)) return;
  if (trap.kind == TrapKind::loop || looping[trap.probe]) {
    looping[trap.probe] = trap.kind == TrapKind::loop;
    return;
  }
  if (trap.kind == TrapKind::call) {
    table.calls[table.calls_made++ % kMaxCallsInFrame] = static_cast<std::uint16_t>(trap.probe + 1);
    return;
  }
  // Of two calls at once, either is the latest.
  LatestCall& latest = table.latest[trap.probe];
  if (latest.version.fetch_or(1) % 2 != 0) return;
  const Registers registers = registers_of(thread);
  StepMachine(registers, read_own_memory)
      .run(std::span(trap.steps).first(trap.step_count), trap.yield, trap.size, latest.value);
  latest.value.is_valid &= trap.step_count > 0;
  ++latest.version;
}

void pass_to_game(siginfo_t* info, void* context) {
  if (games_trap_action.sa_handler == SIG_DFL) {
    RETAP_REAL(sigaction)(SIGTRAP, &games_trap_action, nullptr);
    std::raise(SIGTRAP);
  } else if (games_trap_action.sa_handler != SIG_IGN) {
    // A handler with one parameter ignores the others.
    const auto handler = games_trap_action.sa_sigaction;
    if ((games_trap_action.sa_flags & SA_RESETHAND) != 0) games_trap_action = {};
    handler(SIGTRAP, info, context);
  }
}

void on_trap(int /*signal*/, siginfo_t* info, void* context) {
  mcontext_t& thread = static_cast<ucontext_t*>(context)->uc_mcontext;
  const auto address = static_cast<std::uint64_t>(next_instruction(thread)) - 1;
  const int games_errno = errno;
  const Trap* found = nullptr;
  for (TrapTable* table : served_tables) {
    const std::uint32_t size = table != nullptr && info->si_code > 0 ? table->size.load() : 0;
    for (std::uint32_t index = 0; index < size; ++index) {
      if (table->addresses[index].load(std::memory_order_relaxed) != address) continue;
      found = &table->traps[index];
      note_call(*table, *found, thread);
    }
  }
  errno = games_errno;
  if (found == nullptr) return pass_to_game(info, context);
  next_instruction(thread) = reinterpret_cast<std::intptr_t>(found->code.data());
}

void handle_traps() {
  if (handles_traps.exchange(true)) return;
  struct sigaction action {};
  action.sa_sigaction = on_trap;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  RETAP_REAL(sigaction)(SIGTRAP, &action, &games_trap_action);
}

/// Where only a parent may read a process's memory, this names another that may.
void admit_retap() { prctl(PR_SET_PTRACER, probing_process, 0, 0, 0); }

void attach_table(int segment, void* address) {
  void* memory = shmat(segment, address, SHM_EXEC | (address != nullptr ? SHM_REMAP : 0));
  if (reinterpret_cast<std::intptr_t>(memory) == -1) return;
  served_tables[0] = static_cast<TrapTable*>(memory);
  handle_traps();
}

const sigset_t* without_trap(const sigset_t* signals, sigset_t& room) {
  if (signals == nullptr || !handles_traps) return signals;
  room = *signals;
  sigdelset(&room, SIGTRAP);
  return &room;
}

sighandler_t replace_games_handler(sighandler_t handler, unsigned flags) {
  games_trap_action.sa_flags = static_cast<int>(flags);
  return std::exchange(games_trap_action.sa_handler, handler);
}

}  // namespace

__attribute__((constructor(101))) void join_probes() {
  char* text = std::getenv(kProbesVariable);
  if (text == nullptr || probing_process != 0) return;
  probing_process = std::strtol(text, &text, 10);
  admit_retap();
  if (const long segment = std::strtol(text, nullptr, 10); segment >= 0)
    attach_table(static_cast<int>(segment), nullptr);
}

TrapTable* open_own_table() {
  void* memory = mmap(nullptr, sizeof(TrapTable), PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  handle_traps();
  for (std::atomic<TrapTable*>& place : served_tables) {
    TrapTable* none = nullptr;
    if (place.compare_exchange_strong(none, static_cast<TrapTable*>(memory))) return place;
  }
  munmap(memory, sizeof(TrapTable));
  return nullptr;
}

void close_own_table(TrapTable* table) {
  for (std::atomic<TrapTable*>& place : served_tables) {
    if (place == table) place = nullptr;
  }
  munmap(table, sizeof(TrapTable));
}

void continue_probes_in_copy() {
  if (probing_process != 0) admit_retap();
  if (TrapTable* table = served_tables[0]) attach_table(table->copys_segment, table);
}

}  // namespace retap::inline traps

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier)
#pragma GCC visibility push(default)
extern "C" {

int sigaction(int number, const struct sigaction* action, struct sigaction* before) noexcept {
  if (!retap::handles_traps) return RETAP_REAL(sigaction)(number, action, before);
  struct sigaction given = action != nullptr ? *action : retap::games_trap_action;
  if (number != SIGTRAP) {
    sigdelset(&given.sa_mask, SIGTRAP);
    return RETAP_REAL(sigaction)(number, action != nullptr ? &given : nullptr, before);
  }
  std::swap(given, retap::games_trap_action);
  if (before != nullptr) *before = given;
  return 0;
}

sighandler_t signal(int number, sighandler_t handler) noexcept {
  if (number != SIGTRAP || !retap::handles_traps) return RETAP_REAL(signal)(number, handler);
  return retap::replace_games_handler(handler, SA_RESTART);
}

/// What `signal` stands for in strict C.
sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  if (number != SIGTRAP || !retap::handles_traps) return RETAP_REAL(__sysv_signal)(number, handler);
  return retap::replace_games_handler(handler, SA_RESETHAND);
}

int sigprocmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  sigset_t room;
  return RETAP_REAL(sigprocmask)(how, retap::without_trap(signals, room), before);
}

int pthread_sigmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  sigset_t room;
  return RETAP_REAL(pthread_sigmask)(how, retap::without_trap(signals, room), before);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier)
