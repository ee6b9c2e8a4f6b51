#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "retap/error.hpp"
#include "retap/game.hpp"
#include "retap/trace.hpp"

namespace retap::gtest {

/// The `main` of a test program. It runs the program's own tests, and each test of the scripts at
/// `scripts`, which is a folder, a file, or empty for none. Given one of retap's commands, it is
/// `retap::main`. Returns the exit status.
int main(int argc, char** argv, const Games& games, const std::string& scripts = {});

/// The line of the caller, for messages.
struct Caller {
  explicit Caller(const char* in = __builtin_FILE(), int at = __builtin_LINE()) : place{in, at} {}
  Place place;
};

/// The events and values of one run. Its functions throw `Error` for a name that is unknown.
class Trace {
 public:
  [[nodiscard]] const std::vector<TraceFrame>& frames() const;

  /// Every event of this name, such as `state:jumping`.
  [[nodiscard]] std::vector<TraceEvent> events(std::string_view name) const;

  /// In the first frame at or after `time`, which must be in the run; by default, at the end.
  [[nodiscard]] Value value(std::string_view name, Micros time = kNever) const;

  /// For each `from` that caused a `to`, the time up to the frame that saw `to`.
  [[nodiscard]] std::vector<Micros> latencies(std::string_view from, std::string_view to) const;

  /// How many `from` got neither a `to` nor a drop.
  [[nodiscard]] std::size_t unanswered(std::string_view from, std::string_view to) const;

 private:
  friend class Scenario;
  struct Run;

  explicit Trace(std::shared_ptr<const Run> run) : run_(std::move(run)) {}

  std::shared_ptr<const Run> run_;
};

std::ostream& operator<<(std::ostream& out, const Trace& trace);

/// A test's settings and input, written in C++. A mistake in it throws `Error` from `run`, with the
/// line that made it.
class Scenario {
 public:
  /// Lines of a script's test, such as `game hopper`. Paths start from the scripts' folder.
  explicit Scenario(std::string_view lines = {}, const Caller& caller = Caller());

  /// What follows `at TIME` in a script, such as `tap pad.a for 10ms`.
  Scenario& at(Micros time, std::string_view step, const Caller& caller = Caller());

  /// Plays it in another process, so that a game which crashes or hangs only makes this throw.
  [[nodiscard]] Trace run(std::string_view rate = "60hz") const;

 private:
  Place place_;
  std::string text_;
  std::vector<Place> places_;  ///< of each line
};

using TraceMatcher = testing::Matcher<const Trace&>;

TraceMatcher HasEvent(const std::string& name);
TraceMatcher HasEventCount(const std::string& name, const testing::Matcher<int>& count);
TraceMatcher HasValue(const std::string& name, const testing::Matcher<double>& number,
                      Micros time = kNever);
/// There is a pair, none takes longer than `limit`, and each other `from` was dropped.
TraceMatcher HasLatency(const std::string& from, const std::string& to, Micros limit);

}  // namespace retap::gtest
