#include <algorithm>
#include <type_traits>
#include <unordered_map>

#include "bindings/checks.hpp"
#include "bindings/words.hpp"
#include "loader/directions.hpp"
#include "loader/field.hpp"
#include "loader/keys.hpp"
#include "loader/toml_file.hpp"
#include "retap/bindings_file.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap::loader {
namespace {

constexpr Micros kDefaultTapsGap{300'000};

/// The variant's alternative number `index`, with its defaults.
template <typename Variant, std::size_t Index = 0>
Variant alternative(std::size_t index) {
  if constexpr (Index + 1 < std::variant_size_v<Variant>) {
    if (index != Index) return alternative<Variant, Index + 1>(index);
  }
  return Variant(std::in_place_index<Index>);
}

template <typename Table>
std::vector<std::string> keys_of(Table& table, std::vector<std::string> keys = {}) {
  each_key(table, [&](std::string_view key, auto& /*member*/) { keys.emplace_back(key); });
  return keys;
}

std::size_t read_choice(const Field& field, std::span<const std::string_view> words) {
  const std::string word = field.text();
  try {
    const std::string& key = field.key();
    const bool is_axis = key == "x" || key == "y";
    return choice_index(key == "kind" ? "filter" : (is_axis ? "opposite" : key), word, words);
  } catch (const Error& error) {
    field.fail(error.cause());
  }
}

void read(const Field& field, bool& flag) { flag = field.flag(); }
void read(const Field& field, int& count) { count = field.integer(); }
void read(const Field& field, Fixed& number) { number = field.number(); }
void read(const Field& field, Micros& time) { time = field.time(); }
void read(const Field& field, std::string& text) { text = field.text(); }

template <typename Enum>
  requires std::is_enum_v<Enum>
void read(const Field& field, Enum& choice) {
  choice = static_cast<Enum>(read_choice(field, words_for(choice)));
}

void read(const Field& field, ControlRef& control) {
  std::optional<ControlRef> parsed = parse_control(field.text());
  if (!parsed) parsed = direction_placeholder(field.text());
  if (!parsed) field.fail(unknown_control(field.text()));
  control = *parsed;
}

void read(const Field& field, std::array<Fixed, 3>& factors) {
  if (!field.is_list()) return factors.fill(field.number());
  const std::vector<Field> items = field.items();
  if (items.empty() || items.size() > factors.size()) {
    field.fail(field.key() + " must be one number, or a list with one for each axis");
  }
  for (std::size_t i = 0; i < items.size(); ++i) factors[i] = items[i].number();
}

void read(const Field& field, CurvePoint& point) {
  const std::vector<Field> items = field.items();
  if (items.size() != 2) field.fail("a point is a list of two numbers: [input, output]");
  point = {items[0].number(), items[1].number()};
}

void read(const Field& field, std::vector<std::pair<std::string, std::string>>& pairs) {
  for (const Field& entry : field.entries()) pairs.emplace_back(entry.key(), entry.text());
}

void read(const Field& field, Window& window);
void read(const Field& field, SequenceStep& step);
void read(const Field& field, CompositeSides& sides);
void read(const Field& field, OppositeRules& rules);
void read(const Field& field, Filter& filter);

template <typename Value>
void read(const Field& field, std::optional<Value>& value) {
  read(field, value.emplace());
}

template <typename Item>
void read(const Field& field, std::vector<Item>& list) {
  list.clear();
  for (const Field& item : field.items()) read(item, list.emplace_back());
}

/// Members whose keys are left out keep their values.
template <typename Table>
void read_given_keys(const Field& field, Table& table) {
  each_key(table, [&](std::string_view key, auto& member) {
    if (const std::optional<Field> value = field.find(key)) read(*value, member);
  });
}

template <typename Table>
void read_table(const Field& field, Table& table, std::vector<std::string> other_keys = {}) {
  field.allow_only(keys_of(table, std::move(other_keys)));
  read_given_keys(field, table);
}

void refuse_both(const Field& field, std::string_view one, std::string_view other) {
  if (!field.has(one) || !field.has(other)) return;
  field.find(other)->fail(in_quotes(one) + " and " + in_quotes(other) + " do not go together");
}

void read(const Field& field, Window& window) {
  read_table(field, window);
  read(field.required("tag", "the window"), window.tag);
}

void read(const Field& field, SequenceStep& step) {
  if (field.is_table()) return read_table(field, step);
  read(field, step.controls);
}

void read(const Field& field, CompositeSides& sides) { read_table(field, sides); }

void read(const Field& field, OppositeRules& rules) {
  if (!field.is_table()) return read(field, rules.of.opposite);
  OppositeByAxis axes;
  read_table(field, axes);
  rules.of.opposite = axes.x;
  rules.of.opposite_y = axes.y;
}

/// Bare, it turns every axis; otherwise those that are named.
void read_filter(const Field& field, Invert& invert) {
  invert.axes.fill(field.entries().size() == 1);
  read_table(field, invert, {"kind", "axis"});
  if (const std::optional<Field> axes = field.find("axis")) {
    constexpr ChoiceWords<3> kAxes{"x", "y", "z"};
    for (const Field& axis : axes->items()) invert.axes.at(read_choice(axis, kAxes)) = true;
  }
}

void read_filter(const Field& field, Clamp& clamp) {
  if (field.has("min")) clamp.shape = Shape::axial;
  read_table(field, clamp, {"kind"});
}

template <typename Settings>
void read_filter(const Field& field, Settings& settings) {
  read_table(field, settings, {"kind"});
  refuse_both(field, "exponent", "points");
  refuse_both(field, "window", "frames");
}

void read(const Field& field, Filter& filter) {
  if (!field.is_table()) field.expected("a list of tables, such as [{ kind = \"invert\" }]");
  filter = alternative<Filter>(read_choice(field.required("kind", "the filter"), kFilterKinds));
  std::visit([&](auto& settings) { read_filter(field, settings); }, filter);
}

std::vector<std::string> source_keys(std::size_t kind, std::vector<std::string> keys = {}) {
  auto source = alternative<Source>(kind);
  return std::visit([&](auto& table) { return keys_of(table, std::move(keys)); }, source);
}

/// The last of `kSourceKeys` that the binding has, since `control` goes with several others.
std::size_t source_kind(const Field& field) {
  for (std::size_t kind = kSourceKeys.size(); kind-- > 0;) {
    if (field.has(kSourceKeys[kind])) return kind;
  }
  field.fail("the binding needs a control, a chord, a sequence or a composite");
}

Binding read_binding(const Field& field) {
  Binding binding{.line = field.line()};
  std::vector<std::string> known = keys_of(binding);
  for (std::size_t kind = 0; kind < kSourceKeys.size(); ++kind) known = source_keys(kind, known);
  field.allow_only(known);

  const std::size_t kind = source_kind(field);
  const std::vector<std::string> fitting = source_keys(kind, keys_of(binding));
  for (const Field& entry : field.entries()) {
    if (std::ranges::count(fitting, entry.key()) > 0) continue;
    entry.fail(in_quotes(entry.key()) + " does not go with " +
               (kind == 0 ? "a plain control" : in_quotes(kSourceKeys[kind])));
  }
  binding.source = alternative<Source>(kind);
  if (auto* taps = std::get_if<Taps>(&binding.source)) taps->gap = kDefaultTapsGap;
  std::visit(
      [&](auto& source) {
        if constexpr (requires { source.control; }) {
          read(field.required("control", "the binding"), source.control);
        }
        read_given_keys(field, source);
      },
      binding.source);
  read_given_keys(field, binding);
  return binding;
}

Pin read_pin(const Field& field) {
  const std::optional<DeviceId> device = parse_device(field.key());
  if (!device) {
    const std::vector<std::string> devices{"pad1", "pad2",   "joy1",   "joy2",    "key1",
                                           "key2", "mouse1", "mouse2", "pointer1"};
    field.fail("unknown device " + in_quotes(field.key()) + did_you_mean(field.key(), devices));
  }
  Pin pin{.device = *device, .line = field.line()};
  read_table(field, pin);
  pin.id = lower_case(pin.id);
  return pin;
}

std::vector<Field> entries_under(const Field& top, std::string_view key) {
  const std::optional<Field> table = top.find(key);
  return table ? table->entries() : std::vector<Field>{};
}

/// Adds contexts or actions to their list, and finds them by name.
template <typename Named>
class Declarations {
 public:
  explicit Declarations(std::vector<Named>& all) : all_(all) {}

  /// A new one is added with its defaults.
  Named& declare(const std::string& name, int line) {
    const auto [entry, is_new] = indices_.try_emplace(name, all_.size());
    if (is_new) {
      all_.push_back({.name = name, .line = line});
      by_lower_case_.try_emplace(lower_case(name), entry->second);
    }
    return all_[entry->second];
  }

  /// The first whose name differs from this new one only in letter case, or null.
  [[nodiscard]] const Named* in_other_case(const std::string& name) const {
    if (indices_.contains(name)) return nullptr;
    const auto found = by_lower_case_.find(lower_case(name));
    return found == by_lower_case_.end() ? nullptr : &all_[found->second];
  }

 private:
  std::vector<Named>& all_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::unordered_map<std::string, std::size_t> by_lower_case_;
};

/// A binding declares its action by naming it, so `JUMP` would quietly lack the rules of `jump`.
void refuse_other_case(const Declarations<Action>& actions, const std::string& name,
                       const Field& field) {
  if (const Action* action = actions.in_other_case(name)) {
    field.fail("the action " + in_quotes(name) + " differs from " + in_quotes(action->name) +
               " only in letter case; spell them alike, or give each its own [action] table");
  }
}

/// Settles what a control means where that depends on the action's type.
void fit_to_action(Binding& binding, ActionType type) {
  auto* direct = std::get_if<Direct>(&binding.source);
  if (direct != nullptr && type == ActionType::axis) {
    direct->control = single_axis(direct->control).value_or(direct->control);
  }
  for (Filter& filter : binding.filters) {
    auto* pointer = std::get_if<IrPointer>(&filter);
    if (pointer != nullptr && type == ActionType::axis3 &&
        pointer->output == PointerOutput::position) {
      pointer->output = PointerOutput::position_and_distance;
    }
  }
}

/// Refuses unknown keys and wrong types, and leaves the rest to `validate`.
Bindings read_tables(const Field& top) {
  top.allow_only({"start", "context", "action", "bind", "device"});
  Bindings bindings;
  Declarations contexts(bindings.contexts);
  Declarations actions(bindings.actions);
  for (const Field& table : entries_under(top, "context")) {
    read_table(table, contexts.declare(table.key(), table.line()));
  }
  const std::optional<Field> start = top.find("start");
  if (start) read(*start, bindings.start);
  for (const std::string& name : bindings.start) {
    contexts.declare(name, start ? start->line() : 0);
  }
  for (const Field& table : entries_under(top, "action")) {
    read_table(table, actions.declare(table.key(), table.line()));
  }
  for (const Field& table : entries_under(top, "device")) bindings.pins.push_back(read_pin(table));

  const std::optional<Field> binds = top.find("bind");
  const std::vector<Field> tables = binds ? binds->items() : std::vector<Field>{};
  for (const Field& table : tables) {
    Binding& binding = bindings.bindings.emplace_back(read_binding(table));
    for (const std::string& name : binding.actions) {
      const Field field = table.required("action", "the binding");
      refuse_other_case(actions, name, field);
      fit_to_action(binding, actions.declare(name, field.line()).type);
    }
  }
  for (std::size_t i = 0; i < tables.size(); ++i)
    resolve_directions(bindings.bindings[i], tables[i], bindings);
  return bindings;
}

}  // namespace
}  // namespace retap::loader

namespace retap {

Bindings parse_bindings(std::string_view toml, const std::string& file) {
  const toml::table root = loader::parse_toml(toml, file);
  const loader::Field top(root, file);
  Bindings bindings = loader::read_tables(top);
  bindings.file = file;
  try {
    validate(bindings);
  } catch (const BindingsError& error) {
    const std::optional<loader::Field> field = top.follow(error.path);
    throw Error({file, field ? field->line() : error.place().line}, error.cause());
  }
  return bindings;
}

Bindings load_bindings(const std::string& path) {
  return parse_bindings(loader::read_toml_text(path), path);
}

}  // namespace retap
