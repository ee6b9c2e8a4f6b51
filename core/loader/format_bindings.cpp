#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <type_traits>

#include "bindings/words.hpp"
#include "loader/keys.hpp"
#include "retap/bindings_file.hpp"
#include "support/numbers.hpp"

namespace retap::loader {
namespace {

/// Each is `key = value`.
using Assignments = std::vector<std::string>;

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : between).append(part);
  return text;
}

std::string inline_table(const Assignments& keys) { return "{ " + joined(keys, ", ") + " }"; }

std::string written(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string written_key(const std::string& key) {
  const bool bare = key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == key.npos;
  return bare && !key.empty() ? key : written(key);
}

std::string written(bool flag) { return flag ? "true" : "false"; }
std::string written(int count) { return std::to_string(count); }
std::string written(Fixed number) { return format_fixed(number); }
std::string written(Micros time) { return written(format_time(time)); }
std::string written(const ControlRef& control) { return written(control_name(control)); }

template <typename Enum>
  requires std::is_enum_v<Enum>
std::string written(Enum choice) {
  return written(word_for(choice));
}

std::string written(const CurvePoint& point) {
  return "[" + written(point.in) + ", " + written(point.out) + "]";
}

std::string written(const std::array<Fixed, 3>& by) {
  if (by[0] == by[1] && by[1] == by[2]) return written(by[0]);
  return "[" + written(by[0]) + ", " + written(by[1]) + ", " + written(by[2]) + "]";
}

std::string written(const std::vector<std::pair<std::string, std::string>>& pairs) {
  Assignments keys;
  for (const auto& [key, value] : pairs) keys.push_back(written_key(key) + " = " + written(value));
  return inline_table(keys);
}

std::string written(const Window& window);
std::string written(const SequenceStep& step);
std::string written(const CompositeSides& sides);
std::string written(const OppositeRules& rules);
std::string written(const Filter& filter);

template <typename Value>
std::string written(const std::optional<Value>& value) {
  return value ? written(*value) : "";
}

template <typename Item>
std::string written(const std::vector<Item>& list) {
  std::vector<std::string> items;
  items.reserve(list.size());
  for (const Item& item : list) items.push_back(written(item));
  return "[" + joined(items, std::is_same_v<Item, Filter> ? ",\n           " : ", ") + "]";
}

/// An action list or a step's controls: one name needs no brackets.
template <typename Item>
std::string written_alone_or_as_list(const std::vector<Item>& list) {
  return list.size() == 1 ? written(list[0]) : written(list);
}

template <typename Table>
Assignments all_keys(Table table) {
  Assignments keys;
  each_key(table, [&](std::string_view key, const auto& member) {
    const std::string value = written(member);
    if (!value.empty()) keys.push_back(std::string(key) + " = " + value);
  });
  return keys;
}

template <typename Table>
Assignments changed_keys(const Table& table, const Table& defaults = {}) {
  const Assignments unchanged = all_keys(defaults);
  Assignments keys = all_keys(table);
  std::erase_if(keys, [&](const std::string& key) { return std::ranges::count(unchanged, key); });
  return keys;
}

std::string written(const Window& window) { return inline_table(changed_keys(window)); }
std::string written(const CompositeSides& sides) { return inline_table(all_keys(sides)); }

std::string written(const OppositeRules& rules) {
  const OppositeByAxis axes{rules.of.opposite, rules.of.opposite_y.value_or(rules.of.opposite)};
  return axes.x == axes.y ? written(axes.x) : inline_table(all_keys(axes));
}

std::string written(const SequenceStep& step) {
  std::string controls = written_alone_or_as_list(step.controls);
  if (step.hold == Micros{}) return controls;
  return inline_table({"control = " + controls, "hold = " + written(step.hold)});
}

Assignments filter_keys(const Invert& invert) {
  return invert.axes == Invert{}.axes ? Assignments{} : changed_keys(invert, Invert{{}});
}

template <typename Settings>
Assignments filter_keys(const Settings& settings) {
  return changed_keys(settings);
}

// What the loader refuses to see together is written only where it counts.
Assignments filter_keys(const Curve& curve) {
  return changed_keys(curve.points.empty() ? curve
                                           : Curve{.shape = curve.shape, .points = curve.points});
}

Assignments filter_keys(const Average& average) {
  return changed_keys(average.frames ? Average{.frames = average.frames} : average);
}

std::string written(const Filter& filter) {
  Assignments keys = std::visit([](const auto& settings) { return filter_keys(settings); }, filter);
  keys.insert(keys.begin(), "kind = " + written(std::string(kFilterKinds[filter.index()])));
  return inline_table(keys);
}

Assignments source_assignments(const Taps& taps) { return all_keys(taps); }

template <typename Kind>
Assignments source_assignments(const Kind& source) {
  return changed_keys(source);
}

std::string section(const std::string& header, const Assignments& keys) {
  return "\n" + header + "\n" + joined(keys, "\n") + (keys.empty() ? "" : "\n");
}

std::string bind_section(Binding binding) {
  Assignments keys{"action = " + written_alone_or_as_list(binding.actions)};
  binding.actions.clear();
  const Assignments source =
      std::visit([](const auto& kind) { return source_assignments(kind); }, binding.source);
  const Assignments rest = changed_keys(binding);
  keys.insert(keys.end(), source.begin(), source.end());
  keys.insert(keys.end(), rest.begin(), rest.end());
  return section("[[bind]]", keys);
}

std::string whole_file(const Bindings& bindings) {
  std::string text = "start = " + written(bindings.start) + "\n";
  for (const Pin& pin : bindings.pins) {
    text += section("[device." + pin_key(pin.device) + "]", changed_keys(pin));
  }
  for (const Context& context : bindings.contexts) {
    text += section("[context." + written_key(context.name) + "]", changed_keys(context));
  }
  for (const Action& action : bindings.actions) {
    text += section("[action." + written_key(action.name) + "]", changed_keys(action));
  }
  for (const Binding& binding : bindings.bindings) text += bind_section(binding);
  return text;
}

}  // namespace
}  // namespace retap::loader

namespace retap {

std::string format_bindings(const Bindings& bindings) { return loader::whole_file(bindings); }

}  // namespace retap
