#pragma once

#include <map>
#include <string>
#include <vector>

#include "outcomes/outcomes.hpp"
#include "script/expectation.hpp"

namespace retap {

/// Sums up the runs of one test, and proposes what a script could expect of them.
class Observations {
 public:
  /// With no game, the axes are the only values there are to expect.
  explicit Observations(bool has_game) : has_game_(has_game) {}

  void add(Outcomes run);

  /// Some may fail in some runs: those are the outcomes that depend on the rate.
  [[nodiscard]] std::vector<Claim> claims() const;
  [[nodiscard]] bool saw_gap() const { return saw_gap_; }

 private:
  using Name = std::pair<std::string, std::string>;  ///< a stage and a name

  struct Count {
    Name name;
    std::vector<std::int64_t> by_run{};
  };

  /// From a press to one of its effects.
  struct Answer {
    Micros worst_time{};
    std::int64_t worst_frames = 0;
    bool comes_first = false;  ///< of the game's events, or of all if there is no game
    bool comes_last = false;
    bool always = false;  ///< in some run, it answered every press
  };

  struct Ending {
    Value lowest;
    Value highest;
    double range = 0;
    bool changes = false;
    Scope scope = Scope::at_end;  ///< `total` for movement; `eventually` for how far a stick goes
  };

  void add_counts(const Outcomes& run);
  void add_answers(const Outcomes& run);
  void add_endings(const Outcomes& run);
  void claim_counts(bool of_input, std::vector<Claim>& claims) const;
  void claim_answers(std::vector<Claim>& claims) const;
  void claim_endings(std::vector<Claim>& claims) const;

  bool has_game_;
  std::size_t runs_ = 0;
  std::vector<Count> counts_;  ///< in the order that they first came
  std::map<std::pair<Name, Name>, Answer> answers_;
  std::map<std::string, Ending> endings_;
  bool saw_gap_ = false;
};

}  // namespace retap
