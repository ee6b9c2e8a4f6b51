// Checks the bindings as a whole: names, contexts, actions and pins.

#include <algorithm>
#include <set>
#include <unordered_map>

#include "bindings/checks.hpp"
#include "bindings/words.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

/// The contexts or the actions by their names, each of which must be usable and given once.
template <typename Named>
class NameIndex {
 public:
  NameIndex(std::string what, const std::vector<Named>& all, const Setting& top)
      : what_(std::move(what)), all_(all) {
    for (const Named& named : all) {
      const Setting at = top[what_][named.name].on_line(named.line);
      at.require_name(what_, named.name);
      if (!by_name_.emplace(named.name, &named).second) {
        at.fail("the " + what_ + " " + in_quotes(named.name) + " is declared twice");
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return by_name_.contains(name); }

  const Named& require(const std::string& name, const Setting& at) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) at.fail("unknown " + what_ + " " + in_quotes(name) + hint(name));
    return *found->second;
  }

  [[nodiscard]] std::string hint(const std::string& name) const {
    std::vector<std::string> names(all_.size());
    std::ranges::transform(all_, names.begin(), &Named::name);
    return did_you_mean(name, names);
  }

 private:
  std::string what_;
  const std::vector<Named>& all_;
  std::unordered_map<std::string_view, const Named*> by_name_;
};

void check_tags(const std::vector<std::string>& tags, const Setting& at) {
  for (std::size_t i = 0; i < tags.size(); ++i) at.item(i).require_name("tag", tags[i]);
}

void check_window(const Window& window, const Action& action, const Setting& at) {
  at["tag"].require_name("tag", window.tag);
  const std::optional<Micros> to = window.to ? window.to : action.lasts;
  if (!to) at.fail("the window never closes; give it a \"to\", or the action a \"lasts\"");
  at["from"].require_range(window.from, Micros{});
  at["to"].require_positive(*to);
  if (window.from >= *to) {
    at["from"].fail("the window opens at " + format_time(window.from) + " but closes at " +
                    format_time(*to));
  }
}

void check_axis_has_no_rules(const Action& action, const Setting& at) {
  const std::array<std::pair<std::string_view, bool>, 7> rules{{
      {"requires", !action.required.empty()},
      {"blocked_by", !action.blocked_by.empty()},
      {"buffer", action.buffer != Micros{}},
      {"aftertouch", action.aftertouch != Micros{}},
      {"interrupts", !action.interrupts.empty()},
      {"lasts", action.lasts.has_value()},
      {"windows", !action.windows.empty()},
  }};
  for (const auto& [key, given] : rules) {
    if (!given) continue;
    at[key].fail(std::string(key) + " is for button actions, but " + in_quotes(action.name) +
                 " has the type " + word_for(action.type));
  }
}

bool is_device_id(std::string_view id) {
  return id.size() == 9 && id[4] == ':' && std::ranges::count(id, ':') == 1 &&
         id.find_first_not_of("0123456789abcdefABCDEF:") == std::string_view::npos;
}

class Validator {
 public:
  explicit Validator(const Bindings& bindings)
      : bindings_(bindings),
        top_(bindings.file),
        contexts_("context", bindings.contexts, top_),
        actions_("action", bindings.actions, top_) {}

  void check_all() {
    check_start();
    for (const Context& context : bindings_.contexts) check_context(context);
    for (const Action& action : bindings_.actions) check_action(action);
    for (std::size_t i = 0; i < bindings_.bindings.size(); ++i) {
      const Binding& binding = bindings_.bindings[i];
      check_binding(binding, top_["bind"].item(i).on_line(binding.line));
    }
    check_pins();
  }

 private:
  void require_button(const std::string& name, const Setting& at) const {
    if (actions_.require(name, at).type == ActionType::button) return;
    at.fail(in_quotes(name) + " is an axis, and only button actions start and end");
  }

  void check_start() const {
    const Setting at = top_["start"];
    std::set<std::string_view> seen;
    for (const std::string& name : bindings_.start) {
      contexts_.require(name, at);
      if (!seen.insert(name).second) at.fail("start has " + in_quotes(name) + " twice");
    }
  }

  void check_context(const Context& context) const {
    const Setting at = top_["context"][context.name].on_line(context.line)["on"];
    for (const auto& [action, next] : context.on) {
      require_button(action, at[action]);
      contexts_.require(next, at[action]);
    }
  }

  void check_action(const Action& action) const {
    const Setting at = top_["action"][action.name].on_line(action.line);
    if (action.name == "all" || parse_control(action.name)) {
      at.fail("an action cannot be named " + in_quotes(action.name) +
              ", which already means something to \"disable\"");
    }
    if (action.type != ActionType::button) return check_axis_has_no_rules(action, at);

    check_tags(action.required, at["requires"]);
    check_tags(action.blocked_by, at["blocked_by"]);
    at["buffer"].require_range(action.buffer, Micros{});
    at["aftertouch"].require_range(action.aftertouch, Micros{});
    if (action.lasts) at["lasts"].require_positive(*action.lasts);
    for (std::size_t i = 0; i < action.interrupts.size(); ++i) {
      require_button(action.interrupts[i], at["interrupts"].item(i));
    }
    for (std::size_t i = 0; i < action.windows.size(); ++i) {
      check_window(action.windows[i], action, at["windows"].item(i));
    }
  }

  void check_binding(const Binding& binding, const Setting& at) {
    if (binding.context == "default" && !contexts_.has("default")) {
      at["context"].fail(
          "the binding is in the context \"default\", which neither start nor a [context.default] "
          "table declares" +
          contexts_.hint(binding.context));
    }
    contexts_.require(binding.context, at["context"]);
    if (binding.actions.empty()) at["action"].fail("the binding needs an action");
    check_source(binding.source, at);
    for (const std::string& name : binding.actions) {
      const Action& action = actions_.require(name, at["action"]);
      const bool moves = check_fit(binding, action, at);
      check_press_options(binding, action, at);
      if (gives_movement_.try_emplace(name, moves).first->second != moves) {
        at.fail(in_quotes(name) + " is given both a position and a movement; give the binding of " +
                "the stick or keys a speed, in units a second");
      }
    }
  }

  void check_pins() const {
    std::set<DeviceId> pinned;
    for (const Pin& pin : bindings_.pins) {
      const std::string device = pin_key(pin.device);
      const Setting at = top_["device"][device].on_line(pin.line);
      if (!parse_device(device)) at.fail("unknown device " + in_quotes(device));
      if (!pinned.insert(pin.device).second) at.fail(device + " is pinned twice");
      if (pin.name.empty() && pin.id.empty()) at.fail(device + " needs a name or an id");
      if (!pin.id.empty() && !is_device_id(pin.id)) {
        at["id"].fail(
            "an id is a vendor and a product in hexadecimal, such as \"046d:c24f\", not " +
            in_quotes(pin.id));
      }
    }
  }

  const Bindings& bindings_;
  Setting top_;
  NameIndex<Context> contexts_;
  NameIndex<Action> actions_;
  /// By action, as its first binding has it.
  std::unordered_map<std::string_view, bool> gives_movement_;
};

}  // namespace

Setting Setting::operator[](std::string_view key) const {
  Setting inner = *this;
  inner.path_.emplace_back(key);
  inner.key_ = key;
  return inner;
}

Setting Setting::item(std::size_t index) const {
  Setting inner = *this;
  inner.path_.push_back(std::to_string(index));
  return inner;
}

Setting Setting::on_line(int line) const {
  Setting placed = *this;
  placed.place_.line = line;
  return placed;
}

void Setting::fail(const std::string& cause) const { throw BindingsError(place_, cause, path_); }

void Setting::out_of_range(const std::string& value, const std::string& rule) const {
  fail(key_ + " = " + value + " is out of range: it must be " + rule);
}

void Setting::require_range(Fixed value, Fixed least, Fixed most) const {
  if (value >= least && value <= most) return;
  out_of_range(format_fixed(value),
               most == kLargest && value < least
                   ? "at least " + format_fixed(least)
                   : "from " + format_fixed(least) + " to " + format_fixed(most));
}

void Setting::require_range(Micros value, Micros least, Micros most) const {
  if (value < least) out_of_range(format_time(value), "at least " + format_time(least));
  if (value > most) out_of_range(format_time(value), "at most " + format_time(most));
}

void Setting::require_positive(Fixed value, Fixed most) const {
  if (value <= Fixed{}) out_of_range(format_fixed(value), "above 0");
  if (value > most) out_of_range(format_fixed(value), "at most " + format_fixed(most));
}

void Setting::require_positive(Micros value) const {
  if (value <= Micros{}) out_of_range(format_time(value), "above 0");
  require_range(value, Micros{});
}

void Setting::require_name(std::string_view what, const std::string& name) const {
  const auto splits_a_word = [](unsigned char letter) {
    return letter <= ' ' || letter == '@' || letter == 0x7f;
  };
  if (name.empty()) fail("the " + std::string(what) + " has an empty name");
  if (std::ranges::any_of(name, splits_a_word)) {
    fail("the name of the " + std::string(what) + " " + in_quotes(name) +
         " must be one word with no @, so that scripts can write it");
  }
}

void validate(const Bindings& bindings) { Validator(bindings).check_all(); }

}  // namespace retap
