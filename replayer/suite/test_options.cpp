#include "suite/test_options.hpp"

#include <algorithm>

namespace retap {

std::vector<std::size_t> chosen_runs(const TestSettings& settings, const RunChoice& choice) {
  const std::vector<RunCase> cases = cases_of(settings);
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (among_rates(settings, choice.rates, cases[index].rate) &&
        (choice.phases.empty() || std::ranges::count(choice.phases, cases[index].phase) != 0)) {
      chosen.push_back(index);
    }
  }
  return chosen;
}

}  // namespace retap
