#include "retap/systems.hpp"

#include <algorithm>

#include "retap/error.hpp"
#include "support/text.hpp"

namespace retap {
namespace {

using detail::SystemRule;
using SystemIndexes = std::vector<std::size_t>;

std::vector<SystemIndexes> prerequisites_of(const std::vector<SystemRule>& rules) {
  std::vector<std::string> names;
  for (const SystemRule& rule : rules) {
    if (std::ranges::count(names, rule.name) > 0) {
      throw Error("there are two systems named " + in_quotes(rule.name));
    }
    names.push_back(rule.name);
  }
  std::vector<SystemIndexes> prerequisites(rules.size());
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (const std::string& name : rules[i].after) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) {
        throw Error("the system " + in_quotes(names[i]) + " runs after the unknown system " +
                    in_quotes(name) + did_you_mean(name, names));
      }
      prerequisites[i].push_back(found - names.begin());
    }
  }
  return prerequisites;
}

/// Every system that is left waits for another, so following those from `first` must come round.
std::string describe_cycle(const std::vector<SystemRule>& rules,
                           const std::vector<SystemIndexes>& waiting_for, std::size_t first) {
  SystemIndexes path;
  std::size_t system = first;
  for (; std::ranges::count(path, system) == 0; system = waiting_for[system].front()) {
    path.push_back(system);
  }
  std::string text = "the systems form a cycle: ";
  for (auto member = std::ranges::find(path, system); member != path.end(); ++member) {
    text += rules[*member].name + " after ";
  }
  return text + rules[system].name;
}

}  // namespace

std::vector<std::size_t> detail::order_systems(const std::vector<SystemRule>& rules) {
  std::vector<SystemIndexes> waiting_for = prerequisites_of(rules);
  SystemIndexes left(rules.size());
  for (std::size_t i = 0; i < left.size(); ++i) left[i] = i;

  SystemIndexes order;
  while (!left.empty()) {
    const auto ready =
        std::ranges::find_if(left, [&](std::size_t system) { return waiting_for[system].empty(); });
    if (ready == left.end()) throw Error(describe_cycle(rules, waiting_for, left.front()));
    order.push_back(*ready);
    left.erase(ready);
    for (SystemIndexes& others : waiting_for) std::erase(others, order.back());
  }
  return order;
}

}  // namespace retap
