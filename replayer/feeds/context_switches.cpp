#include "feeds/context_switches.hpp"

#include <algorithm>
#include <utility>

#include "retap/bindings.hpp"

namespace retap::inline feeds {

ContextSwitches::ContextSwitches(const Bindings& bindings, CutState& cut)
    : core_(bindings), cut_(&cut), stacks_(kMaxPlayers, core_.contexts()) {}

void ContextSwitches::run_until(Micros time) {
  if (time <= core_.now()) return;
  core_.run_to(time - Micros{1}, *this);
  note_switches();
}

void ContextSwitches::add(Sample sample) {
  sample.time = std::max(sample.time, core_.now());
  core_.feed({&sample, 1}, *this);
  note_switches();
}

void ContextSwitches::add(Micros time, const Command& command) {
  core_.command(std::max(time, core_.now()), command, *this);
  // The command is kept itself, and will do the same again.
  if (command.kind == CommandKind::push || command.kind == CommandKind::pop) {
    stacks_.at(command.player - 1) = core_.contexts(command.player);
  }
  note_switches();
}

void ContextSwitches::note_switches() {
  if (!std::exchange(has_events_, false)) return;
  for (int player = 1; player <= core_.players(); ++player) {
    const std::vector<std::string> now = core_.contexts(player);
    const std::vector<std::string> before = std::exchange(stacks_[player - 1], now);
    const auto add_each = [&](CommandKind kind, auto name, auto end) {
      for (; name != end; ++name)
        cut_->add_command(core_.now(), format_command({kind, *name, player}));
    };
    const auto [left, entered] = std::ranges::mismatch(before, now);
    add_each(CommandKind::pop, before.rbegin(), std::make_reverse_iterator(left));
    add_each(CommandKind::push, entered, now.end());
  }
}

bool actions_switch_contexts(const Bindings& bindings) {
  return std::ranges::any_of(bindings.contexts,
                             [](const Context& context) { return !context.on.empty(); });
}

}  // namespace retap::inline feeds
