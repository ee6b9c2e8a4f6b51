#include "analyses/latency/press_effects.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "suite/screen_changes.hpp"

namespace retap::inline analyses {
namespace {

using namespace std::chrono_literals;

/// Later than this, one picture in each `kLateSpacing` is looked at first. Most presses that have
/// had no answer by then get none.
constexpr Micros kEveryPicture = 300ms;
constexpr Micros kLateSpacing = 100ms;

/// Later than this, what differs is the course of the game, and no stage of the press.
constexpr Micros kLongestUncaused = 1s;
constexpr std::size_t kMostUncaused = 8;
constexpr Micros kLongestHold = 10s;
constexpr Micros kPaceSpan = 3s;

/// Sets the cause of each event that comes once more with the press than without it.
std::vector<EventId> find_causes(std::vector<TraceFrame>& with,
                                 const std::vector<TraceFrame>& without, const TraceEvent& press,
                                 Micros until) {
  std::map<std::string, std::int64_t> surplus;
  std::set<std::string> named;
  std::vector<EventId> found;
  for (std::size_t place = 0; place < with.size() && with[place].time <= until; ++place) {
    if (place < without.size()) {
      for (const TraceEvent& event : without[place].events) --surplus[event.full_name()];
    }
    for (TraceEvent& event : with[place].events) {
      const bool is_more = ++surplus[event.full_name()] > 0 && is_from_game(event);
      if (is_more && with[place].time < press.time) throw Unsteady(with[place].index);
      if (!is_more || event.id < press.id || !named.insert(event.full_name()).second) continue;
      if (event.cause != EventId::none || found.size() == kMostUncaused) continue;
      event.cause = press.id;
      found.push_back(event.id);
    }
  }
  return found;
}

void keep_effects(std::vector<TraceFrame>& frames, EventId press, Micros end) {
  std::set<EventId> kept{press};
  for (TraceFrame& frame : frames) {
    frame.values.clear();
    for (const TraceEvent& event : frame.events) {
      if (kept.contains(event.cause) && !is_press(event)) kept.insert(event.id);
    }
    std::erase_if(frame.events, [&](const TraceEvent& event) { return !kept.contains(event.id); });
  }
  const auto last = std::ranges::lower_bound(frames, end, {}, &TraceFrame::time);
  if (last != frames.end()) frames.erase(last + 1, frames.end());
  std::erase_if(frames, [](const TraceFrame& frame) { return frame.events.empty(); });
}

}  // namespace

PressEffects find_effects(Trunk& trunk, const TrunkPress& press, const std::optional<Turn>& turn,
                          const EffectSearch& search, bool measures_pace) {
  const Stroke& stroke = press.stroke;
  const Detour detour = press.detour(turn);
  const Micros frame = slowest_frame(turn ? turn->rate : trunk.spec().rate);
  const Micros last_picture = stroke.press + kLongestLatency;
  const Micros last_event =
      std::max(last_picture, std::min(stroke.release, stroke.press + kLongestHold) + kRunTail);

  PressEffects effects;
  std::optional<std::size_t> picture;
  std::optional<PressTrial> trial;
  if (trunk.spec().game.kind->has_pictures) {
    picture =
        trial.emplace(trunk, detour, stroke).find_picture(frame, stroke.press + kEveryPicture);
    if (!picture && trial->find_picture(frame, last_picture, kLateSpacing))
      picture = trial.emplace(trunk, detour, stroke).find_picture(frame, last_picture);
  } else if (search.has_uncaused) {
    trial.emplace(trunk, detour, stroke);
  } else {
    Branch(trunk, detour).play({last_event}, [&](const TraceFrame& played) {
      effects.frames.push_back(played);
    });
  }
  if (trial && search.has_events && trial->time() < last_event) trial->play({last_event});
  if (trial) effects.frames = trial->with();

  std::optional<TraceEvent> own;
  std::int64_t last_id = 0;
  for (const TraceFrame& played : effects.frames) {
    for (const TraceEvent& event : played.events) {
      if (!own && press.is(event)) own = event;
      last_id = std::max(last_id, static_cast<std::int64_t>(event.id));
    }
  }
  if (!own) {
    // The sampler lost it.
    own = {.id = press.id, .time = stroke.press, .stage = "input", .name = press.name()};
    effects.frames = {{.time = stroke.press, .events = {*own}}};
  } else if (trial) {
    const Micros until =
        std::min(stroke.release, stroke.press + kLongestUncaused) + kLongestUncaused;
    effects.found = find_causes(effects.frames, trial->without(), *own, until);
    if (picture) {
      TraceFrame& shown = effects.frames[*picture];
      shown.events.push_back(
          {EventId{last_id + 1}, own->id, shown.time, shown.index, {}, "screen", "change"});
    }
  }
  keep_effects(effects.frames, own->id, search.end);
  trial.reset();

  if (turn && measures_pace) {
    Detour brief = detour;
    brief.length = detour.at + kPaceSpan;
    Branch branch(trunk, brief);
    branch.play({}, [](const TraceFrame& /*frame*/) {});
    effects.pace = branch.summary()->pace;
  }
  effects.notes = trunk.notes();
  return effects;
}

}  // namespace retap::inline analyses
