#pragma once

#include <cstddef>
#include <map>

#include "retap/event.hpp"

namespace retap {

/// What is known of recent events, by id, so that later ones can look up their causes. It forgets
/// the oldest, which keeps a long run in constant memory.
template <typename Fact>
class Lineage {
 public:
  void remember(EventId id, const Fact& fact) {
    facts_.insert_or_assign(id, fact);
    if (facts_.size() > kRemembered) facts_.erase(facts_.begin());
  }

  [[nodiscard]] const Fact* find(EventId id) const {
    const auto found = facts_.find(id);
    return found == facts_.end() ? nullptr : &found->second;
  }

 private:
  static constexpr std::size_t kRemembered = 50'000;

  std::map<EventId, Fact> facts_;
};

}  // namespace retap
