#include "loader/directions.hpp"

#include <algorithm>

#include "layout/layout.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap::loader {
namespace {

/// Adds the names under `field` that were read as placeholders.
void find_direction_names(const Field& field, std::vector<Field>& names) {
  if (field.is_list() || field.is_table()) {
    for (const Field& inner : field.is_list() ? field.items() : field.entries()) {
      if (inner.key() != "hold") find_direction_names(inner, names);
    }
  } else if (direction_placeholder(field.text())) {
    names.push_back(field);
  }
}

std::string action_in(const Field& name) {
  const std::string text = name.text();
  return text.substr(0, text.rfind(':'));
}

ControlRef find_composite(const Field& name, const Bindings& bindings) {
  const std::string action = action_in(name);
  const std::string direction = name.text().substr(action.size());
  std::vector<ControlRef> found;
  std::vector<std::string> known = all_control_names();
  for (const Binding& binding : bindings.bindings) {
    const auto* composite = std::get_if<Composite>(&binding.source);
    const std::optional<ControlRef> dpad = composite ? dpad_of(*composite) : std::nullopt;
    if (!dpad || binding.actions.empty()) continue;
    known.push_back(binding.actions.front() + direction);
    if (binding.actions.front() == action && std::ranges::count(found, *dpad) == 0)
      found.push_back(*dpad);
  }
  if (found.size() == 1) return found.front();

  if (std::ranges::count(bindings.actions, action, &Action::name) == 0)
    name.fail("unknown control " + in_quotes(name.text()) + did_you_mean(name.text(), known));
  if (found.empty()) {
    name.fail(in_quotes(name.text()) + " needs " + in_quotes(action) +
              " to have a composite whose four sides are buttons of one device");
  }
  std::string choices;
  for (ControlRef& dpad : found) {
    dpad.sector = direction_placeholder(name.text())->sector;
    choices += (choices.empty() ? "" : " or ") + in_quotes(control_name(dpad));
  }
  name.fail(in_quotes(action) + " has several composites; write " + choices);
}

}  // namespace

std::optional<ControlRef> direction_placeholder(std::string_view name) {
  const std::size_t colon = name.rfind(':');
  const std::size_t dot = name.find('.');
  if (colon == std::string_view::npos ||
      (dot != std::string_view::npos && parse_device(name.substr(0, dot)))) {
    return std::nullopt;
  }
  const std::optional<Sector> sector = parse_sector(lower_case(name.substr(colon + 1)));
  return sector ? std::optional(ControlRef{.sector = sector}) : std::nullopt;
}

void resolve_directions(Binding& binding, const Field& table, const Bindings& bindings) {
  std::vector<Field> names;
  for (const char* key : {"control", "chord", "sequence", "composite", "modifiers"}) {
    if (const std::optional<Field> field = table.find(key)) find_direction_names(*field, names);
  }
  if (names.empty()) return;

  const ControlRef dpad = find_composite(names.front(), bindings);
  for (const Field& name : names) {
    if (action_in(name) == action_in(names.front())) continue;
    ControlRef other = find_composite(name, bindings);
    other.sector = direction_placeholder(name.text())->sector;
    name.fail("a binding takes directions from one action only; write " +
              in_quotes(control_name(other)));
  }
  for (ControlRef* control : controls_of(binding)) {
    if (control->count == 0) *control = {dpad.device, dpad.parts, dpad.count, control->sector};
  }
}

}  // namespace retap::loader
