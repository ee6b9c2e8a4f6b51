#pragma once

namespace retap::preload {

/// The one `State`. It is made on first use and never destroyed, because the game can call into
/// this library before its constructors have run, and after its destructors.
template <typename State>
State& lasting() {
  static auto* const state = new State();
  return *state;
}

}  // namespace retap::preload
