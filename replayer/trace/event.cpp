#include "trace/event.hpp"

#include <algorithm>
#include <array>

#include "retap/bindings.hpp"
#include "retap/input.hpp"
#include "support/names.hpp"

namespace retap::inline trace {
namespace {

/// In the order of `EventStage`.
constexpr std::array<std::string_view, 11> kStageNames{"input",  "device",   "action", "drop",
                                                       "rebind", "conflict", "screen", "output",
                                                       "print",  "present",  "state"};

}  // namespace

std::string_view stage_name(EventStage stage) {
  return kStageNames.at(static_cast<std::size_t>(stage));
}

EventStage stage_in(std::string_view full_name) {
  return event_type(full_name.substr(0, full_name.find(':')), {}).stage;
}

std::string_view without_player(std::string_view name) {
  static_assert(kMaxPlayers < 10, "a player is one digit");
  const bool has_player = name.size() > 2 && name[name.size() - 2] == '@' && name.back() >= '1' &&
                          name.back() <= '0' + kMaxPlayers;
  return has_player ? name.substr(0, name.size() - 2) : name;
}

std::string_view action_named_in(std::string_view name) {
  name = without_player(name);
  return name.substr(0, name.find('.'));
}

}  // namespace retap::inline trace

retap::EventType retap::event_type(std::string_view stage, std::string_view name) {
  EventType type{
      static_cast<EventStage>(std::ranges::find(kStageNames, stage) - kStageNames.begin())};
  const std::string_view bare = without_player(name);
  if (bare != name) type.player = static_cast<std::uint8_t>(name.back() - '0');
  if (type.stage == EventStage::action) {
    if (bare.ends_with(".end")) type.edge = EventEdge::ends;
    if (bare.ends_with(".cancel")) type.edge = EventEdge::is_cancelled;
  } else if (type.stage == EventStage::input) {
    // The Up arrow is `key.up`, and its release is `key.up.up`.
    std::optional<ControlRef> control = parse_control(name);
    if (!control && lower_case(name).ends_with(".up")) {
      type.edge = EventEdge::ends;
      control = parse_control(name.substr(0, name.rfind('.')));
    }
    type.control = control.value_or(ControlRef{});
  }
  return type;
}
