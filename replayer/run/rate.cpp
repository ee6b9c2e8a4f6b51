#include "run/rate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <ranges>
#include <tuple>
#include <vector>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap::inline run {
namespace {

constexpr std::array<std::string_view, 3> kSamplerNames{"timed", "latched", "polled"};
constexpr std::string_view kHitchForm = "hitch(60hz,at=90ms,for=120ms)";
constexpr std::string_view kVaryForm = "vary(24hz,144hz,seed=7)";
constexpr int kMaxPhases = 100'000;

/// What stands between the brackets of `hitch(…)` or `vary(…)`.
struct RateArguments {
  std::vector<std::string> plain;
  std::map<std::string, std::string> named;
};

RateArguments split_arguments(std::string_view text) {
  RateArguments arguments;
  for (const auto part : std::views::split(text, ',')) {
    const std::string argument(part.begin(), part.end());
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos ||
        !arguments.named.emplace(argument.substr(0, equals), argument.substr(equals + 1)).second) {
      arguments.plain.push_back(argument);
    }
  }
  return arguments;
}

Fixed parse_hertz(std::string_view text) {
  const std::optional<Fixed> hertz =
      text.ends_with("hz") ? parse_fixed(text.substr(0, text.size() - 2)) : std::nullopt;
  if (!hertz) {
    throw Error(fmt::format("{} is no rate; write 30hz, 59.94hz, recorded, {} or {}", quote(text),
                            kHitchForm, kVaryForm));
  }
  if (*hertz < Fixed::from_int(1) || *hertz > Fixed::from_int(10'000)) {
    throw Error(fmt::format("{} is past the limit: rates run from 1 to 10,000 Hz", text));
  }
  return *hertz;
}

Rate parse_hitch(RateArguments arguments) {
  const std::optional<Micros> at = parse_time(arguments.named["at"]);
  const std::optional<Micros> span = parse_time(arguments.named["for"]);
  if (arguments.plain.size() != 1 || arguments.named.size() != 2 || !at || !span) {
    throw Error(fmt::format("a hitch is written {}", kHitchForm));
  }
  return {.kind = RateKind::hitch,
          .hertz = parse_hertz(arguments.plain[0]),
          .hitch_at = *at,
          .hitch_for = *span};
}

Rate parse_vary(RateArguments arguments) {
  Rate rate{.kind = RateKind::vary};
  const std::string& seed = arguments.named.emplace("seed", "0").first->second;
  const auto [end, failure] = std::from_chars(seed.data(), seed.data() + seed.size(), rate.seed);
  if (arguments.plain.size() != 2 || arguments.named.size() != 1 || failure != std::errc{} ||
      end != seed.data() + seed.size()) {
    throw Error(fmt::format("a varying rate is written {}", kVaryForm));
  }
  rate.lowest_hertz = parse_hertz(arguments.plain[0]);
  rate.hertz = parse_hertz(arguments.plain[1]);
  if (rate.lowest_hertz > rate.hertz) {
    throw Error(fmt::format("the lower rate comes first, as in {}", kVaryForm));
  }
  return rate;
}

Rate parse_schedule(std::string_view text) {
  if (text == "recorded") return {.kind = RateKind::recorded};
  const std::size_t open = text.find('(');
  const std::string_view name = text.substr(0, open);
  if (name != "hitch" && name != "vary") return {.hertz = parse_hertz(text)};
  RateArguments arguments;
  if (text.ends_with(')')) {
    arguments = split_arguments(text.substr(open + 1, text.size() - open - 2));
  }
  return name == "hitch" ? parse_hitch(arguments) : parse_vary(arguments);
}

std::string format_schedule(const Rate& rate) {
  std::string hertz = format_fixed(rate.hertz) + "hz";
  switch (rate.kind) {
    case RateKind::hitch:
      return fmt::format("hitch({},at={},for={})", hertz, format_time(rate.hitch_at),
                         format_time(rate.hitch_for));
    case RateKind::vary:
      return fmt::format("vary({}hz,{},seed={})", format_fixed(rate.lowest_hertz), hertz,
                         rate.seed);
    case RateKind::recorded:
      return "recorded";
    case RateKind::steady:
      break;
  }
  return hertz;
}

}  // namespace

Rate parse_rate(std::string_view text) {
  std::string plain = lower_case(text);
  std::erase(plain, ' ');
  const std::size_t slash = plain.find('/');
  Rate rate = parse_schedule(std::string_view(plain).substr(0, slash));
  if (slash != std::string::npos) rate.sampler = parse_sampler(plain.substr(slash + 1));
  return rate;
}

Sampler parse_sampler(std::string_view text) {
  const auto* const found = std::ranges::find(kSamplerNames, lower_case(text));
  if (found == kSamplerNames.end()) {
    throw Error(
        fmt::format("unknown sampler {}; the samplers are timed, latched and polled", quote(text)));
  }
  return static_cast<Sampler>(found - kSamplerNames.begin());
}

Phase parse_phase(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(-1);
  const std::int64_t count = parse_integer(text.substr(slash + 1)).value_or(0);
  if (index < 0 || index >= count || count > kMaxPhases) {
    throw Error(
        fmt::format("{} is no phase; the eight phases of `phases 8` are 0/8 to 7/8", quote(text)));
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

Rate reference_rate(std::span<const Rate> rates) {
  return std::ranges::max(rates, {}, [](const Rate& rate) {
    return std::tuple(rate.sampler.value_or(Sampler::timed) == Sampler::timed,
                      rate.kind == RateKind::steady, rate.kind != RateKind::recorded, rate.hertz);
  });
}

Micros slowest_frame(const Rate& rate) {
  constexpr Fixed kSlowPlay = Fixed::from_int(20);
  Fixed hertz = rate.kind == RateKind::vary ? rate.lowest_hertz : rate.hertz;
  if (rate.kind == RateKind::recorded) hertz = kSlowPlay;
  return Micros{std::chrono::seconds(Fixed::kOne)} / hertz.millionths + Micros{1};
}

std::string format_rate(const Rate& rate) {
  return rate.sampler ? fmt::format("{}/{}", format_schedule(rate), sampler_name(*rate.sampler))
                      : format_schedule(rate);
}

std::string_view sampler_name(Sampler sampler) {
  return kSamplerNames.at(static_cast<std::size_t>(sampler));
}

std::string format_phase(Phase phase) { return fmt::format("{}/{}", phase.index, phase.count); }

}  // namespace retap::inline run
