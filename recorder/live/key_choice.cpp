#include "live/key_choice.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

struct KeyGatherer {
  std::set<Control> keys;

  void add(const std::optional<ControlRef>& control) {
    if (control && control->device.kind == DeviceKind::key) keys.insert(control->parts[0]);
  }

  void operator()(const auto& source) { add(source.control); }

  void operator()(const Chord& chord) {
    for (const ControlRef& control : chord.controls) add(control);
  }

  void operator()(const Sequence& sequence) {
    for (const SequenceStep& step : sequence.steps) (*this)(Chord{step.controls});
  }

  void operator()(const Composite& composite) {
    for (const auto& side : {composite.left, composite.right, composite.up, composite.down}) {
      add(side);
    }
  }
};

}  // namespace

std::set<Control> keys_in_list(const std::string& list) {
  std::string spaced = list;
  std::ranges::replace(spaced, ',', ' ');
  std::set<Control> keys;
  for (const std::string_view name : split_at_blanks(spaced)) {
    const std::string whole =
        (name.find('.') == std::string::npos ? "key." : "") + std::string(name);
    const std::optional<ControlRef> control = parse_control(whole);
    if (!control) throw Error(unknown_control(whole));
    if (control->device.kind != DeviceKind::key) throw Error(quote(name) + " is not a key");
    keys.insert(control->parts[0]);
  }
  return keys;
}

std::set<Control> keys_in_bindings(const Bindings& bindings) {
  KeyGatherer gatherer;
  for (const Binding& binding : bindings.bindings) std::visit(gatherer, binding.source);
  return gatherer.keys;
}

}  // namespace retap
