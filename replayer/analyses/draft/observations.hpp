#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analyses/outcomes/stored_run.hpp"
#include "script/expectation.hpp"

namespace retap::inline analyses {

/// Sums up the runs of one test, and proposes what a script could expect of them.
class Observations {
 public:
  /// With no game, the axes are the only values there are to expect.
  explicit Observations(const GameSpec& game) : has_game_(game.exists()), probes_(game.probes) {}

  void add(const StoredRun& run);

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
    std::int64_t in_this_run = 0;
  };

  struct Ending {
    Value lowest;
    Value highest;
    double range = 0;
    bool changes = false;
    bool is_count = true;  ///< only ever a whole number, so that being one off matters
  };

  /// A press, and the first of each event that it led to.
  using Chain = std::vector<IndexedEvent>;

  void add_count(const StoredRun& run, const IndexedEvent& event, const CauseIndex& causes);
  void add_effect(const IndexedEvent& event, Micros frame_at, Chain& chain);
  void end_chain(const Chain& chain);
  void add_endings(const StoredRun& run);
  void add_ending(const std::string& name, Scope scope, const Value& reading, bool changes,
                  const ValueStats& stats);
  void claim_counts(bool of_input, std::vector<Claim>& claims) const;
  void claim_answers(std::vector<Claim>& claims) const;
  void claim_endings(std::vector<Claim>& claims) const;

  bool has_game_;
  std::vector<Probe> probes_;
  std::size_t runs_ = 0;
  std::vector<Count> counts_;  ///< in the order that they first came
  std::map<std::string, std::size_t> counts_of_stage_;
  std::set<Name> counted_;
  std::map<std::pair<Name, Name>, Answer> answers_;
  std::map<std::pair<std::string, Scope>, Ending> endings_;
  bool saw_gap_ = false;
};

}  // namespace retap::inline analyses
