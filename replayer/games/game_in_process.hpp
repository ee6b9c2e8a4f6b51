#pragma once

#include <atomic>
#include <functional>
#include <utility>

#include "games/game_spec.hpp"

namespace retap {

/// While one exists for a library or a class, a crash of this process is taken to be the game's.
/// It does nothing by itself: a `CrashGuard` asks.
class GameInProcess {
 public:
  /// `rescue` saves what the process would otherwise lose.
  explicit GameInProcess(GameKind kind, std::function<void()> rescue = {})
      : counts_(kind == GameKind::lib || kind == GameKind::registered),
        rescue_(std::move(rescue)),
        outer_(std::exchange(innermost, this)) {
    if (counts_) ++running;
  }
  GameInProcess(const GameInProcess&) = delete;
  GameInProcess& operator=(const GameInProcess&) = delete;
  ~GameInProcess() {
    if (counts_) --running;
    innermost = outer_;
  }

  static bool any() { return running > 0; }

  /// Only this thread's, since another is still using what its own would save.
  static void rescue() {
    if (innermost != nullptr && innermost->rescue_) innermost->rescue_();
  }

 private:
  static inline std::atomic<int> running = 0;
  static inline thread_local const GameInProcess* innermost = nullptr;

  bool counts_;
  std::function<void()> rescue_;
  const GameInProcess* outer_;
};

}  // namespace retap
