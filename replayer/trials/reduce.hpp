#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace retap {

/// Delta debugging. Takes ever shorter stretches out of `items`, where `suffices` says that the
/// rest will do. Returns what is left, of which no single item can go.
template <typename Item, typename Suffices>
std::vector<Item> reduce(std::vector<Item> items, const Suffices& suffices) {
  const auto sweep = [&](std::size_t stretch) {
    const std::size_t before = items.size();
    // From the back, since nothing earlier can depend on what is taken out there.
    for (std::size_t end = before; end > 0; end -= std::min(end, stretch)) {
      std::vector<Item> rest(items.begin(), items.begin() + (end - std::min(end, stretch)));
      rest.insert(rest.end(), items.begin() + end, items.end());
      if (suffices(rest)) items = std::move(rest);
    }
    return items.size() < before;
  };
  for (std::size_t stretch = items.size(); stretch > 1;
       stretch = (std::min(stretch, items.size()) + 1) / 2) {
    sweep(stretch);
  }
  while (sweep(1)) {
  }
  return items;
}

}  // namespace retap
