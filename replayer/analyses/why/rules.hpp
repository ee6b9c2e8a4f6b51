#pragma once

#include <set>

#include "analyses/why/why.hpp"
#include "retap/bindings.hpp"

// What the bindings say about a press that missed.
#include "analyses/why/obstacles.hpp"

namespace retap::inline analyses {

inline constexpr const char* kUnseenRule = "a frame to see it down";

/// The bindings of the actions that lead to the event: the event's own action, or those among its
/// causes elsewhere in the run.
class Rules {
 public:
  /// `run` must outlive this.
  Rules(const Outcomes& run, const EventPattern& event);

  /// Whether this press could bring the event. Any could, if nothing is known.
  [[nodiscard]] bool concerns(const TraceEvent& press) const;

  /// Whether the event takes several presses, any of which may be the one that missed.
  [[nodiscard]] bool takes_several_presses() const;

  /// Whether one is a sequence that another button breaks.
  [[nodiscard]] bool has_strict_sequence() const;

  /// The analog controls that could bring it, were they pushed far enough.
  [[nodiscard]] std::vector<AnalogButton> analog_buttons() const;

  /// `the buffer`, `the chord's 50ms window`; empty if no rule explains the miss.
  [[nodiscard]] std::string missed_rule(const NearMiss& miss) const;

  /// How modifiers or a debounce kept this press from a binding, a sentence for each.
  [[nodiscard]] std::vector<std::string> press_words(const IndexedEvent& press) const;

  /// What a drop's reason means for its action; empty if there is nothing to add.
  [[nodiscard]] std::string drop_words(const TraceEvent& drop) const;

 private:
  [[nodiscard]] const Action* action_named(std::string_view name) const;
  [[nodiscard]] std::string modifier_words(const Binding& binding, const IndexedEvent& press) const;

  const Outcomes& run_;
  std::optional<ControlRef> input_;  ///< if the event is itself a press or a release
  std::vector<const Binding*> bindings_;
  std::set<std::array<Control, 4>> controls_;  ///< by their parts
};

}  // namespace retap::inline analyses
