#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/trace.hpp"

namespace retap::inline trace {

inline constexpr std::uint64_t kFnv1aStart = 0xcbf29ce484222325;

/// 64-bit FNV-1a, which goes on from `hash`. Takes store it, so it must never change.
constexpr std::uint64_t fnv1a(std::string_view bytes, std::uint64_t hash = kFnv1aStart) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

/// A run's values, frame by frame, in the form that a take keeps them: the hash of them all, and
/// those that changed, so that a difference can be named.
class FrameDigest {
 public:
  /// From the name of each probe's value to the probe as it was written.
  using ProbeLines = std::map<std::string, std::string>;

  /// Probes stay out of the hash, so that a run with other probes can still be compared.
  explicit FrameDigest(ProbeLines probes = {}) : probe_lines_(std::move(probes)) {}

  /// A loading frame starts the values again, and has no digest. A `whole` digest lists every
  /// value, changed or not.
  std::optional<std::string> add(const TraceFrame& frame, bool whole = false);

  /// Follows a digest that `add` gave in another run. False if it is malformed.
  bool follow(std::string_view digest);

  /// The first value that is not as in `expected`, in words. Empty if all are.
  [[nodiscard]] std::optional<std::string> difference(const FrameDigest& expected,
                                                      std::string_view expected_in) const;

  /// Goes on from where `other` is.
  void adopt_values(const FrameDigest& other);

  /// Those that this has followed, and `other` does not have.
  [[nodiscard]] std::vector<std::string> probes_missing_in(const FrameDigest& other) const;

 private:
  [[nodiscard]] std::string hash() const;

  ProbeLines probe_lines_;
  std::map<std::string, Value> values_;
  std::map<std::string, Value> probed_;  ///< by their lines
  std::string hash_;
  bool fresh_ = true;
};

}  // namespace retap::inline trace
