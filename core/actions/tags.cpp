#include "actions/tags.hpp"

#include <algorithm>
#include <utility>

namespace retap {

bool Tags::set(TagId tag, bool on) { return std::exchange(tags_[tag].set, on) != on; }

void Tags::update(const Layout& layout, Micros now) {
  next_change_ = kNever;
  for (const TagWindow& window : layout.windows) {
    const std::optional<Micros>& start = actions_[index_of(window.action)].windows_from;
    if (!start || now >= *start + window.to) continue;
    const bool open = now >= *start + window.from;
    if (open) tags_[window.tag].in_window = true;
    next_change_ = std::min(next_change_, *start + (open ? window.to : window.from));
  }
  for (Tag& tag : tags_) {
    const bool on = std::exchange(tag.in_window, false) || tag.set;
    if (on && !tag.on) tag.turned_on = ++changes_;
    if (!on && tag.on) tag.turned_off = now;
    tag.on = on;
  }
}

bool Tags::allow(const Layout& layout, ActionId action, Micros now) const {
  const std::size_t index = index_of(action);
  const auto is_on = [this](TagId tag) { return tags_[tag].on; };
  const auto lingers = [&](TagId tag) {
    return tags_[tag].turned_on > actions_[index].started &&
           now < tags_[tag].turned_off + layout.bindings.actions[index].aftertouch;
  };
  const ActionRules& rules = layout.rules[index];
  return std::ranges::none_of(rules.blocked_by, is_on) &&
         std::ranges::all_of(rules.required, [&](TagId tag) { return is_on(tag) || lingers(tag); });
}

}  // namespace retap
