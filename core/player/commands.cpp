// What a game asks of one player. Each step returns its reason to refuse, or nothing.

#include <utility>

#include "player/player.hpp"
#include "player/rebinding.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

std::string for_player(const Command& command) {
  return command.player == 1 ? "" : " for player " + std::to_string(command.player);
}

}  // namespace

CommandResult Player::obey(const Command& command, const Turn& turn) {
  CommandResult result;
  switch (command.kind) {
    case CommandKind::push:
    case CommandKind::pop:
      result.refusal = change_stack(command, turn);
      break;
    case CommandKind::tag:
    case CommandKind::untag:
      result.refusal = change_tag(command, turn);
      break;
    case CommandKind::disable:
    case CommandKind::enable:
      result.refusal = change_disabled(command, turn);
      break;
    case CommandKind::rebind:
      result = rebind(command, turn);
      break;
    case CommandKind::assign:
      break;
  }
  finish(turn);
  return result;
}

std::string Player::change_stack(const Command& command, const Turn& turn) {
  const ContextId context = find_name(layout_->context_ids, command.name);
  if (context == kNoId) return unknown_name("context", command.name, layout_->context_ids);
  if (command.kind == CommandKind::push && !reach_.push(context)) {
    return "cannot push " + in_quotes(command.name) + for_player(command) + ": the stack has " +
           std::to_string(Reach::kMostPushes) +
           " contexts more than at the start; is a pop missing?";
  }
  if (command.kind == CommandKind::pop && !reach_.pop(context)) {
    return "cannot pop " + in_quotes(command.name) + for_player(command) +
           ": it is not on the stack";
  }
  reroute(EventId::none, turn);
  return {};
}

std::string Player::change_tag(const Command& command, const Turn& turn) {
  const TagId tag = find_name(layout_->tag_ids, command.name);
  if (tag == kNoId) return unknown_name("tag", command.name, layout_->tag_ids);
  actions_.set_tag(tag, command.kind == CommandKind::tag, scene(turn));
  return {};
}

std::string Player::change_disabled(const Command& command, const Turn& turn) {
  const std::string& name = command.name;
  const int change = command.kind == CommandKind::disable ? 1 : -1;
  bool counted = false;
  if (name == "all") {
    counted = reach_.count_all(change);
  } else if (const int action = find_name(layout_->action_ids, name); action != kNoId) {
    counted = reach_.count(ActionId{action}, change);
  } else if (const std::optional<ControlRef> control = parse_control(name)) {
    counted = reach_.count(*control, change);
  } else if (name.find('.') != std::string::npos) {
    return unknown_control(name);
  } else {
    NameTable names = layout_->action_ids;
    names.emplace("all", kNoId);
    return unknown_name("action", name, names);
  }

  if (counted) {
    reroute(EventId::none, turn);
    return {};
  }
  if (change < 0) {
    return "cannot enable " + in_quotes(name) + for_player(command) + ": it is not disabled";
  }
  return "cannot disable " + in_quotes(name) + for_player(command) + ": at most " +
         std::to_string(Reach::kMostDisabledControls) + " controls can be disabled at once";
}

CommandResult Player::rebind(const Command& command, const Turn& turn) {
  Rebinding rebinding;
  try {
    rebinding = rebound(*layout_, command);
  } catch (const Error& error) {
    return {"cannot rebind " + in_quotes(command.name) + " to " + command.to + ": " +
            error.cause()};
  }
  const auto announce = [&](EventKind kind, const std::string& action, EventId cause) {
    return turn.moment.emit({.cause = cause,
                             .time = turn.moment.now,
                             .kind = kind,
                             .action = ActionId{find_name(layout_->action_ids, action)},
                             .control = *parse_control(command.to)});
  };
  const EventId event = announce(EventKind::rebind, command.name, EventId::none);
  for (const std::string& other : rebinding.conflicts) announce(EventKind::conflict, other, event);
  adopt(std::make_shared<const Layout>(std::move(rebinding.bindings), layout_.get()),
        rebinding.changed, event, turn);
  return {.conflicts = std::move(rebinding.conflicts)};
}

}  // namespace retap
