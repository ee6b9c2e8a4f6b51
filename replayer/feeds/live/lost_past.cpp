#include "feeds/live/lost_past.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace retap {
namespace {

/// The commands that give each player of `core` the devices and the contexts that they have in
/// `goal`.
std::vector<Command> commands_towards(const Input& core, const Input& goal) {
  std::vector<Command> commands;
  for (int player = 1; player <= goal.players(); ++player) {
    if (player > core.players()) {
      // Any command makes a player count, and so gives the trace their values.
      commands.push_back({CommandKind::disable, "all", player});
      commands.push_back({CommandKind::enable, "all", player});
    }
    for (const DeviceKind kind : {DeviceKind::pad, DeviceKind::joy}) {
      const std::optional<DeviceId> device = goal.device(kind, player);
      if (device && device != core.device(kind, player)) {
        commands.push_back({CommandKind::assign, device_name(*device), player});
      }
    }
    const std::vector<std::string> has = core.contexts(player);
    const std::vector<std::string> wants = goal.contexts(player);
    const auto [surplus, lacking] = std::ranges::mismatch(has, wants);
    for (auto context = has.end(); context != surplus;) {
      commands.push_back({CommandKind::pop, *--context, player});
    }
    for (auto context = lacking; context != wants.end(); ++context) {
      commands.push_back({CommandKind::push, *context, player});
    }
  }
  return commands;
}

/// Each button alone, and the axes that went out at one time together, as a stick's do.
std::vector<std::vector<Record>> by_control(const TakeHeader& header,
                                            const std::vector<Record>& records) {
  const auto is_axis = [&header](const Record& record) {
    return control_type(header.channels[record.index].control) != ControlType::button;
  };
  std::vector<std::vector<Record>> controls;
  for (const Record& record : records) {
    const auto stick = std::ranges::find_if(controls, [&](const std::vector<Record>& control) {
      return is_axis(record) && is_axis(control.front()) && control.front().time == record.time;
    });
    (stick != controls.end() ? *stick : controls.emplace_back()).push_back(record);
  }
  return controls;
}

bool holds_more(const Input& core, const Input& goal) {
  for (int player = 1; player <= core.players(); ++player) {
    const std::ptrdiff_t actions = std::ssize(core.bindings(player).actions);
    for (int action = 0; action < actions; ++action) {
      if (core.down(ActionId{action}, player) && !goal.down(ActionId{action}, player)) return true;
    }
  }
  return false;
}

std::vector<Command> for_all_players(CommandKind kind, const Input& core) {
  std::vector<Command> commands(core.players(), {kind, "all"});
  for (int player = 1; player <= core.players(); ++player) commands[player - 1].player = player;
  return commands;
}

}  // namespace

void LostPast::add(const TakeHeader& header, const Record& record) {
  end_ = record.time;
  follower_.add(header, record);
  held_.apply(header, record);
  if (record.kind == RecordKind::frame) ++frames_;
  if (record.kind == RecordKind::command) add_command(parse_command(record.text));
  if (record.kind == RecordKind::sync) {
    sync_time_ = record.time;
    sync_name_ = record.text;
  }
}

void LostPast::add_command(const Command& command) {
  const auto undo = [&](CommandKind kind) {
    const auto done = std::ranges::find(in_force_, Command{kind, command.name, command.player});
    if (done == in_force_.end()) return false;
    in_force_.erase(done);
    return true;
  };
  switch (command.kind) {
    case CommandKind::push:
    case CommandKind::pop:
      return;
    case CommandKind::tag:
    case CommandKind::untag:
      undo(CommandKind::tag);
      if (command.kind == CommandKind::untag) return;
      break;
    case CommandKind::enable:
      if (undo(CommandKind::disable)) return;
      break;
    case CommandKind::assign:
      std::erase_if(in_force_, [&](const Command& earlier) {
        return earlier.kind == CommandKind::assign && earlier.name == command.name;
      });
      break;
    case CommandKind::disable:
    case CommandKind::rebind:
      break;
  }
  in_force_.push_back(command);
}

std::vector<Record> LostPast::standing(const TakeHeader& header,
                                       std::deque<std::string>& texts) const {
  std::vector<Record> records;
  Follower goal = follower_;
  goal.settle(end_);
  Follower rebuilt(header);
  const auto give = [&](const std::vector<Command>& commands) {
    for (const Command& command : commands) {
      records.push_back({.time = end_,
                         .kind = RecordKind::command,
                         .text = texts.emplace_back(format_command(command))});
      rebuilt.add(header, records.back());
    }
  };
  const auto hold = [&](const std::vector<Record>& held) {
    for (const Record& record : held) rebuilt.add(header, records.emplace_back(record));
    rebuilt.settle(end_);
    give(commands_towards(rebuilt.core(), goal.core()));
  };

  CutState past = held_;
  std::vector<Record> devices;
  HeldTracker().move_to(header, past.devices(header), end_, devices);
  hold(devices);
  give(in_force_);

  // Controls come last, so that they are pressed in the right contexts. One that started nothing
  // there, since it was held from before, goes down while all is disabled.
  std::vector<Record> idle;
  std::vector<Record> acting;
  Follower trial = rebuilt;
  for (std::vector<Record>& control : by_control(header, past.controls(header))) {
    Follower pressed = trial;
    for (Record& record : control) {
      record.time = end_;
      pressed.add(header, record);
    }
    pressed.settle(end_);
    const bool is_idle = holds_more(pressed.core(), goal.core());
    std::ranges::copy(control, std::back_inserter(is_idle ? idle : acting));
    if (!is_idle) trial = std::move(pressed);
  }
  if (!idle.empty()) {
    give(for_all_players(CommandKind::disable, goal.core()));
    hold(idle);
    give(for_all_players(CommandKind::enable, goal.core()));
  }
  hold(acting);
  return records;
}

std::optional<Record> LostPast::last_sync() const {
  if (!sync_time_) return std::nullopt;
  return Record{.time = *sync_time_, .kind = RecordKind::sync, .text = sync_name_};
}

}  // namespace retap
