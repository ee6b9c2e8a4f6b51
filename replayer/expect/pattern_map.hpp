#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "script/event_pattern.hpp"

namespace retap {

/// Finds the items whose patterns match an event, without trying them all.
template <typename Item>
class PatternMap {
 public:
  void add(const EventPattern& pattern, Item item) {
    (pattern.type.stage == EventStage::print ? printed_ : by_name_[pattern.name])
        .emplace_back(pattern, std::move(item));
  }

  template <typename Visit>
  void each_match(const TraceEvent& event, const Visit& visit) const {
    const auto named = by_name_.find(event.name);
    if (event.type.stage != EventStage::print && named == by_name_.end()) return;
    for (const auto& [pattern, item] :
         event.type.stage == EventStage::print ? printed_ : named->second) {
      if (pattern.matches(event)) visit(item);
    }
  }

 private:
  using Entries = std::vector<std::pair<EventPattern, Item>>;

  std::unordered_map<std::string, Entries> by_name_;
  Entries printed_;  ///< these match any part of a line
};

}  // namespace retap
