#include "self_recording/lost_past.hpp"

#include <algorithm>
#include <ranges>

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
  HeldTracker rebuilt_held;
  const auto give = [&](const std::vector<Command>& commands) {
    for (const Command& command : commands) {
      records.push_back({.time = end_,
                         .kind = RecordKind::command,
                         .text = texts.emplace_back(format_command(command))});
      rebuilt.add(header, records.back());
    }
  };
  const auto hold = [&](const Held& held) {
    const std::size_t given = records.size();
    rebuilt_held.move_to(header, held, end_, records);
    for (const Record& record : records | std::views::drop(given)) rebuilt.add(header, record);
    rebuilt.settle(end_);
    give(commands_towards(rebuilt.core(), goal.core()));
  };

  // Controls come last, so that they are pressed in the right contexts.
  const Held held = HeldTracker(held_).held(header);
  hold({.plugged = held.plugged});
  give(in_force_);
  hold(held);
  return records;
}

std::optional<Record> LostPast::last_sync() const {
  if (!sync_time_) return std::nullopt;
  return Record{.time = *sync_time_, .kind = RecordKind::sync, .text = sync_name_};
}

}  // namespace retap
