#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/process/fork.hpp"
#include "run/run.hpp"
#include "trace/codec.hpp"

// What passes between a branch, which runs in a copy of this process, and whoever asked for it.
//
//   asker ── leg ───────────────────────▶ branch ── leg ─▶ …
//         ◀─ bindings, frames, …, pause ──        ◀─ frames, …, ending

namespace retap::inline games {

/// A stretch of a branch. It ends with the first frame that begins at or after `until`.
struct Leg {
  Micros until = kNever;
  Micros draws_from = kNever;  ///< frames that begin before this have no `screen.` values
};

enum class BranchItem : std::uint8_t { bindings, frame, note, pause, ending };

struct BranchEnding {
  enum class Kind : std::uint8_t { whole, failure, bad_input, needs_drawing };

  Kind kind = Kind::whole;
  std::string cause{};
  Place place{};
  RunSummary summary{};  ///< with no bindings
};

void fields(Codec& codec, BranchEnding& ending);

/// How `play` ends, also if it throws.
BranchEnding ending_of(const std::function<RunSummary()>& play);

/// The branch's end of the line.
class BranchServer {
 public:
  /// Frames that end before `from` are not sent.
  BranchServer(std::unique_ptr<Fork> line, Micros from) : line_(std::move(line)), from_(from) {}

  void before_frame(const Junction& junction);
  [[nodiscard]] bool wants_picture(Micros time) const { return time >= leg_.draws_from; }
  void add_frame(const TraceFrame& frame);
  void add_note(const std::string& note);
  [[noreturn]] void end(const BranchEnding& ending);

 private:
  template <typename Data>
  void add(BranchItem item, const Data& data);
  void flush();

  std::unique_ptr<Fork> line_;
  Micros from_;
  Codec codec_;
  std::string unsent_;
  Micros last_sent_{};  ///< by the wall clock
  Leg leg_;
  bool has_begun_ = false;
  bool is_leg_over_ = true;
};

}  // namespace retap::inline games
