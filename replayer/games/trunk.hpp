#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/branch_line.hpp"

// A question about one moment is asked from the state that the game really had there. The trunk is
// one run, fast-forwarded to that moment. A branch goes on from it with other frames or other
// input.
//
// Each branch is a copy of this process, and so of the run loop, the core and the feed. It gets its
// game in the first of three ways that works, and all three give the same trace.

namespace retap::inline games {

enum class BranchWay : std::uint8_t {
  copy,        ///< of the game's process
  checkpoint,  ///< a new game loads what the trunk's has just saved
  replay,      ///< from the start
};

/// It runs only as far as its branches need, so ask for them in order of time, and be done with
/// those of one moment before the next.
class Trunk {
 public:
  /// Nothing starts yet. `make_feed` is as for `StartedRun`.
  Trunk(RunSpec spec, MakeFeed make_feed, BranchWay first_way = BranchWay::copy);
  Trunk(const Trunk&) = delete;
  Trunk& operator=(const Trunk&) = delete;
  ~Trunk();

  [[nodiscard]] const RunSpec& spec() const { return spec_; }

  /// Why a slower way was taken, each said once. A detour's `change` may add to them.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  void add_note(const std::string& note);

 private:
  friend class Branch;
  class Run;

  /// In `way`, or a later one, which it is then set to.
  std::unique_ptr<Fork> launch(const Detour& detour, const GameOptions& options, BranchWay& way);
  bool reach(const Detour& detour);
  bool check_branching(const Detour& detour);
  std::unique_ptr<Fork> split(const Detour& detour, BranchWay& way);
  [[noreturn]] void replay(std::unique_ptr<Fork> line, const Detour& detour,
                           const GameOptions& options);
  [[nodiscard]] RunSpec spec_for(const Detour& detour) const;
  void give_up_way(BranchWay way, const std::string& why);
  void note_broken(BranchWay way, bool hung);
  void draw_everything();

  RunSpec spec_;
  MakeFeed make_feed_;
  BranchWay first_way_;
  bool skips_drawing_ = true;
  bool replays_privately_ = true;  ///< until the game does what needs the real files
  std::unique_ptr<Run> run_;
  std::optional<Micros> checked_at_;
  std::int64_t splits_ = 0;
  std::int64_t broken_splits_ = 0;
  std::optional<BranchServer> server_;  ///< in the process of a branch
  std::vector<std::string> notes_;
};

class Branch {
 public:
  /// The trunk must outlive this. `options` say what a failure leaves and which exits are none; by
  /// default they are the trunk's. Throws `Error`.
  Branch(Trunk& trunk, Detour detour, const GameOptions* options = nullptr);

  /// Sets it going, so that several can run at once. The last leg must have been read.
  void ask(Leg leg);
  /// The leg's next frame, of those that end from the detour's `at` on; null after the last. Valid
  /// until the next call. Throws as `run_game` does.
  const TraceFrame* next();
  void play(Leg leg, const FrameObserver& observer);

  /// Set once the run is over.
  [[nodiscard]] const std::optional<RunSummary>& summary() const { return summary_; }
  /// Set from the first frame of a leg that has no `until`.
  [[nodiscard]] const std::shared_ptr<const Bindings>& bindings() const { return bindings_; }
  [[nodiscard]] BranchWay way() const { return way_; }

 private:
  friend class Trunk;

  /// One that is never made again in another way.
  Branch(Trunk& trunk, std::unique_ptr<Fork> line);

  void send(Leg leg);
  void receive();
  void note_success();
  void end(BranchEnding ending);

  Trunk* trunk_;
  std::optional<Detour> detour_;
  GameOptions options_;
  BranchWay way_ = BranchWay::copy;
  std::unique_ptr<Fork> line_;
  Codec codec_;
  std::string message_;
  std::size_t used_ = 0;
  TraceFrame frame_;
  std::vector<Leg> legs_;
  std::size_t pauses_ = 0;
  bool needs_real_files_ = false;  ///< or so it seems, since it broke without them
  std::int64_t last_shown_ = -1;
  std::shared_ptr<const Bindings> bindings_;
  std::optional<RunSummary> summary_;
};

}  // namespace retap::inline games
