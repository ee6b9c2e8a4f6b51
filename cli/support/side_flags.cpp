#include "support/side_flags.hpp"

#include <fmt/core.h>

#include <map>

namespace retap {
namespace {

/// The flags of one side, as they are chosen.
struct SideChoice {
  std::size_t index = 0;
  std::string label{};

  std::string choose(std::string_view flag, const std::vector<std::string>& values,
                     const std::string& otherwise = {}) {
    if (values.size() > 2) {
      throw Error(
          fmt::format("{} is given {} times, and there are two sides", flag, values.size()));
    }
    if (values.size() < 2) return values.empty() ? otherwise : values[0];
    label += (label.empty() ? "" : " ") + values[index];
    return values[index];
  }
};

}  // namespace

void SideFlags::declare(Flags& flags) {
  shared.declare_input(flags);
  flags.repeated("--game", "GAME", games,
                 "A name, lib:PATH, 'run:COMMAND' or 'sdl:COMMAND'; twice for two builds");
  flags.repeated("--bindings", "FILE", bindings,
                 "In place of the take's or the game's own; twice for two sides");
  flags.repeated("--set", "KEY=VALUE", settings,
                 "A setting for the game; one KEY twice for two sides");
  flags.repeated("--sampler", "SAMPLER", samplers, "timed, latched or polled; twice for two sides");
  shared.game.declare_process(flags);
}

std::vector<Side> SideFlags::sides(const Invocation& invocation) const {
  std::map<std::string, std::vector<std::string>> by_key;
  for (const std::string& setting : settings) {
    by_key[parse_settings({setting}).begin()->first].push_back(setting);
  }
  std::vector<Side> sides;
  do {
    SideChoice choice{sides.size()};
    ReplayFlags own = shared;
    own.game.game = choice.choose("--game", games);
    own.game.bindings = choice.choose("--bindings", bindings);
    own.sampler = choice.choose("--sampler", samplers, shared.sampler);
    for (const auto& [key, values] : by_key) {
      own.game.settings.push_back(choice.choose("--set " + key, values));
    }
    sides.push_back({choice.label, own.replay(invocation), own.words(invocation)});
  } while (sides.size() == 1 && !sides[0].label.empty());
  return sides;
}

}  // namespace retap
