#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "script/script.hpp"

namespace retap::inline script {

struct UnknownName {
  std::string cause;  ///< with the nearest known name offered
  /// Nothing lists the names of its kind, so it may be spelled right and only have failed to occur.
  bool may_be_right = false;
};

/// The names that a test may use: controls, what the bindings, the game and the script declare,
/// and what occurs in its runs.
class KnownNames {
 public:
  explicit KnownNames(const ScriptTest& test);

  void add(const TraceFrame& frame);
  void add(const RunSummary& summary);

  [[nodiscard]] bool knows_all(const Mentions& mentions) const;

  /// Far slower, since it looks for the nearest name.
  [[nodiscard]] std::optional<UnknownName> first_unknown(const Mentions& mentions) const;

 private:
  using Names = std::set<std::string, std::less<>>;

  void declare(std::string_view name);
  void add_bindings(const Bindings& bindings);
  [[nodiscard]] bool knows(const EventPattern& event) const;
  [[nodiscard]] bool knows_value(const std::string& name) const;
  [[nodiscard]] bool knows_reason(const std::string& reason) const;
  [[nodiscard]] std::string why_never(const EventPattern& event, const ControlRef& control) const;
  [[nodiscard]] UnknownName unknown(const EventPattern& event) const;
  [[nodiscard]] std::vector<std::string> event_candidates() const;

  const GameKind* game_;
  bool has_summary_ = false;
  std::map<std::string, Names, std::less<>> events_;  ///< by stage
  Names values_;
  Names reasons_;
  Names declared_words_;  ///< with no stage: values, reasons, or events of any stage
  Names axis_actions_;
  Names listed_stages_{"input", "device"};
  bool lists_values_ = false;
  bool may_drop_controls_ = false;
  std::set<DeviceId> given_away_;  ///< to a player other than the first
  std::vector<ControlRef> bound_buttons_;
  std::set<std::pair<DeviceId, Control>> moved_;  ///< by the test's own lines
  bool plays_take_;                               ///< or has other lines that may move anything
};

}  // namespace retap::inline script
