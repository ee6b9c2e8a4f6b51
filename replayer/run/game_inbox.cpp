#include "run/game_inbox.hpp"

#include <algorithm>

#include "retap/bindings.hpp"
#include "run/feed.hpp"
#include "trace/bindings_in_trace.hpp"

namespace retap::inline run {
namespace {

template <typename Item>
void move_front(std::vector<Item>& from, std::ptrdiff_t count, std::vector<Item>& to) {
  if (count == std::ssize(from)) {
    to.clear();
    return to.swap(from);
  }
  to.assign(from.begin(), from.begin() + count);
  from.erase(from.begin(), from.begin() + count);
}

template <typename Item>
std::ptrdiff_t count_until(const std::vector<Item>& items, Micros time) {
  return std::ranges::upper_bound(items, time, {}, &Item::time) - items.begin();
}

}  // namespace

ActionValues::ActionValues(const Bindings& bindings) {
  for (std::size_t index = 0; index < bindings.actions.size(); ++index) {
    const Action& action = bindings.actions[index];
    const auto id = static_cast<ActionId>(index);
    action.type == ActionType::button ? buttons_.push_back({id, {action.name}})
                                      : axes_.push_back({id, axis_names(action)});
  }
}

void ActionValues::read_axes(const Input& core, std::vector<ActionValue>& values) {
  const int players = core.players();
  seen_.resize(axes_.size() * players);
  delivered_.resize(seen_.size());
  std::size_t slot = 0;
  for (int player = 1; player <= players; ++player) {
    for (const NamedAction& axis : axes_) {
      const bool relative = core.is_relative(axis.id, player);
      if (relative) seen_[slot] = core.total(axis.id, player);
      const Axes position = core.value(axis.id, player);
      for (std::size_t part = 0; part < axis.names.size(); ++part) {
        const Fixed value = relative ? seen_[slot][part] - delivered_[slot][part] : position[part];
        values.push_back({axis.names[part], player, value.to_double()});
      }
      ++slot;
    }
  }
}

void ActionValues::read_held_buttons(const Input& core, std::vector<ActionValue>& values) const {
  for (int player = 1; player <= core.players(); ++player) {
    for (const NamedAction& button : buttons_) {
      if (core.down(button.id, player)) values.push_back({button.names[0], player, 1});
    }
  }
}

void GameInbox::add(std::span<const Sample> samples) {
  samples_.insert(samples_.end(), samples.begin(), samples.end());
  sample_events_.resize(samples_.size(), EventId::none);
}

void GameInbox::add(const InputEvent& event) {
  if (event.kind == EventKind::press || event.kind == EventKind::release) {
    link_to_sample(event);
  } else if (event.kind == EventKind::start || event.kind == EventKind::end ||
             event.kind == EventKind::cancel) {
    const std::string& name = bindings_->actions[static_cast<std::size_t>(event.action)].name;
    actions_.push_back({event.id, event.time, name, event.kind, event.player});
  }
}

void GameInbox::link_to_sample(const InputEvent& event) {
  if (event.control.count != 1) return;
  while (linked_ < samples_.size() && samples_[linked_].device_time() < event.time) ++linked_;
  for (std::size_t index = linked_;
       index < samples_.size() && samples_[index].device_time() <= event.time; ++index) {
    const Sample& sample = samples_[index];
    if (sample.kind == SampleKind::value && sample.control == event.control.parts[0] &&
        is_sample_of(event.control, sample) && sample_events_[index] == EventId::none) {
      sample_events_[index] = event.id;
      return;
    }
  }
}

const FrameInput& GameInbox::take_until(Micros time, const Input& core) {
  taken_.time = time;
  const std::ptrdiff_t samples = count_until(samples_, time);
  move_front(samples_, samples, taken_.samples);
  move_front(sample_events_, samples, taken_.sample_events);
  linked_ = 0;
  move_front(actions_, count_until(actions_, time), taken_.actions);
  taken_.values.clear();
  values_.read_axes(core, taken_.values);
  values_.cut();
  values_.read_held_buttons(core, taken_.values);
  return taken_;
}

void GameInbox::forget_actions(const Input& core) {
  actions_.clear();
  std::vector<ActionValue> unread;
  values_.read_axes(core, unread);
  values_.cut();
}

}  // namespace retap::inline run
