#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace retap {

namespace detail {

struct SystemRule {
  std::string name;
  std::vector<std::string> after{};  ///< the systems that must run before this one
};

/// Indexes into `rules`, in the order to run them.
std::vector<std::size_t> order_systems(const std::vector<SystemRule>& rules);

}  // namespace detail

/// A game's systems, ordered once by their prerequisites. `run` passes its arguments to each.
///
///     const Systems<World&> systems({{"physics", {"input"}, step_physics},
///                                    {"input", {}, read_input}});
///     systems.run(world);
template <typename... Arguments>
class Systems {
 public:
  struct System {
    std::string name;
    std::vector<std::string> after;
    std::function<void(Arguments...)> update;
  };

  /// Next to run is always the first in the list whose prerequisites have run. Throws `Error` for a
  /// repeated name, an unknown prerequisite or a cycle.
  explicit Systems(std::vector<System> systems) {
    std::vector<detail::SystemRule> rules;
    rules.reserve(systems.size());
    for (const System& system : systems) rules.push_back({system.name, system.after});
    for (const std::size_t i : detail::order_systems(rules)) {
      ordered_.push_back(std::move(systems[i]));
    }
  }

  void run(Arguments... arguments) const {
    for (const System& system : ordered_) system.update(arguments...);
  }

  [[nodiscard]] const std::vector<System>& ordered() const { return ordered_; }

 private:
  std::vector<System> ordered_;
};

}  // namespace retap
