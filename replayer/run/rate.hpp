#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "retap/fixed.hpp"
#include "retap/time.hpp"

namespace retap::inline run {

/// How an engine reads its input.
enum class Sampler : std::uint8_t { timed, latched, polled };

enum class RateKind : std::uint8_t { steady, hitch, vary, recorded };

/// A frame schedule.
struct Rate {
  RateKind kind = RateKind::steady;
  Fixed hertz = Fixed::from_int(60);  ///< of `vary`, the highest
  Fixed lowest_hertz{};
  std::uint64_t seed = 0;
  Micros hitch_at{};
  Micros hitch_for{};
  std::optional<Sampler> sampler{};  ///< `30hz/polled`

  friend bool operator==(const Rate&, const Rate&) = default;
};

/// A play's own frames, with each sample as its game got it.
inline constexpr Rate kRecordedRate{.kind = RateKind::recorded, .sampler = Sampler::timed};

/// The frames start `index / count` of a frame late.
struct Phase {
  int index = 0;
  int count = 1;

  friend bool operator==(Phase, Phase) = default;
};

/// These throw `Error`, with no place.
Rate parse_rate(std::string_view text);
Sampler parse_sampler(std::string_view text);
Phase parse_phase(std::string_view text);  ///< `3/8`

/// The one that is likeliest to show what a game means to do: the fastest steady one.
Rate reference_rate(std::span<const Rate> rates);

/// The longest frame of a rate, but for its hitch; a guess for `recorded`.
Micros slowest_frame(const Rate& rate);

std::string format_rate(const Rate& rate);
std::string_view sampler_name(Sampler sampler);
std::string format_phase(Phase phase);

}  // namespace retap::inline run
